#pragma once

// Says which side is at fault, and on what evidence.

#include "harness/triage/blame/examination.hpp"
#include "harness/triage/workaround.hpp"

namespace kerndiff {

/// What else a suspect can be tried on.
struct Alternatives {
  Driver emulator;
  std::optional<Driver> gpu;
  /// Why there is none.
  std::string absence_of_gpu;
  /// Oldest first.
  std::vector<Toolkit> releases;
};

struct Blame {
  Culprit side = Culprit::undecided;
  /// One line.
  std::string reason;
  /// False if a check that could have cleared that side was not done.
  bool is_certain = true;
  std::vector<Check> evidence;

  /// These two are sought only where neither the kernel nor the reference has been found at fault.
  std::optional<OptionRoles> options;
  std::vector<Attempt> attempts;

  /// The answer in one line, as errors and the record of a fuzz campaign quote it.
  std::string summary() const;
};

/// The suspect may have any status: a kernel with undefined behaviour can pass. To rule out only
/// the kernel and the reference, `examine` is enough.
Blame assign_blame(Executor& executor, const Suspect& suspect, const Alternatives& alternatives);

}  // namespace kerndiff
