#pragma once

#include "harness/execute/launcher.hpp"

namespace kerndiff {

/// Launches a kernel and judges it, with whatever further launches it takes to be sure.
Verdict run_trial(const Trial& trial, const Execute& execute, const TrialContext& context);

/// Whether that build could differ from the case's own code in a way that a trial asks about.
bool is_worth_building(Build build, const Case& test_case, const Compilation& own);

}  // namespace kerndiff
