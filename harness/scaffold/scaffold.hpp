#pragma once

// From a kernel to a manifest that runs.

#include "harness/scaffold/wishes.hpp"
#include "harness/triage/bench.hpp"

namespace kerndiff {

struct Scaffold {
  Subject subject;
  Draft draft;
};

/// `bare` names its kernel, and has no launch. `setting` is on the emulator. Throws for bad flags.
/// A kernel that cannot be made to run gives a draft with a problem.
Scaffold draft_manifest(Bench& bench, const Setting& setting, const Case& bare,
                        const WishFlags& flags);

}  // namespace kerndiff
