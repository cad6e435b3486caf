#pragma once

#include "harness/execute/launcher.hpp"

namespace kerndiff {

/// Launches a kernel and judges it, with whatever further launches it takes to be sure.
Verdict run_trial(const Trial& trial, const Execute& execute, bool is_emulator,
                  const UncontractedReference& uncontracted_reference);

/// Whether that build could differ from the case's own code in a way that a trial asks about.
bool is_worth_building(Build build, const Case& test_case, const Compilation& own);

/// The builds besides its own that run_trial may need to reach a status for this code.
std::vector<Build> deciding_builds(const Case& test_case, const Compilation& own);

}  // namespace kerndiff
