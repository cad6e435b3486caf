#pragma once

// Looks for inputs that reach the code which a case's inputs leave out.

#include "harness/scaffold/prober.hpp"

namespace kerndiff {

struct Widening {
  /// Each is the ordinary draft with a few inputs changed. The kernel neither asserts, strays nor
  /// races on them, and has no undefined behaviour.
  std::vector<Draft> drafts;
  /// Of all the inputs together, without lines.
  std::optional<Coverage> coverage;
};

/// `others` are the further sets of inputs that the case has already.
Widening widen(Prober& prober, const Draft& ordinary, std::span<const Case* const> others);

/// A sentence for a manifest's notes.
std::string note_on(const Coverage& coverage);

}  // namespace kerndiff
