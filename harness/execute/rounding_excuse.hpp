#pragma once

// Contraction and fast math let a compiler round otherwise than the source says. A mismatch is
// excused by them only if the build without that freedom is right, and if each wrong element lies
// within what the freedom can do to that very element.

#include <optional>

#include "harness/execute/launcher.hpp"
#include "harness/jit/fast_math.hpp"

namespace kerndiff {

FastMath fast_math_of(const Case& test_case);

struct RoundingInquiry {
  const Trial& trial;
  const Execute& execute;
  /// Of the case's own build.
  const Execution& execution;
  const TrialContext& context;
  /// Set by `reconsider`, if it launched that build.
  std::optional<Execution> uncontracted;

  /// A pass if rounding explains the failure, and `inconclusive` if that cannot be measured.
  Verdict reconsider(Verdict failure);
};

}  // namespace kerndiff
