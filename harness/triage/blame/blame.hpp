#pragma once

// Says who is to blame for a result, by trying the case with real compilers and devices.

#include "harness/triage/blame/decision.hpp"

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

/// The suspect may have any status: a kernel with undefined behaviour can pass. To rule out only
/// the kernel and the reference, `examine` is enough.
Blame assign_blame(Executor& executor, const Suspect& suspect, const Alternatives& alternatives);

}  // namespace kerndiff
