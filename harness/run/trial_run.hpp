#pragma once

#include <functional>
#include <optional>

#include "harness/jit/compiler.hpp"
#include "harness/judge/verdict.hpp"

namespace kerndiff {

/// Launches one build of the kernel. Nothing if that build is not to be had, which never holds for
/// the case's own.
using Execute = std::function<std::optional<Execution>(Build, const Emulation&)>;

/// What a build without contraction should give, where the reference contracts too. It may be null.
using UncontractedReference = std::function<const Expectation*()>;

/// Launches a kernel and judges it, with whatever further launches it takes to be sure.
Verdict run_trial(const Trial& trial, const Execute& execute, bool is_emulator,
                  const UncontractedReference& uncontracted_reference = {});

/// The builds besides its own that run_trial may need to reach a status for this code.
std::vector<Build> deciding_builds(const Case& test_case, const Compilation& own);

}  // namespace kerndiff
