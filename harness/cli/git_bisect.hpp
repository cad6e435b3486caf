#pragma once

#include <functional>
#include <string>

#include "harness/results/run_record.hpp"

namespace kerndiff {

/// Makes `git bisect run` stop. It is for all that no commit can be blamed for.
inline constexpr int abort_bisection = 128;

/// Makes the run, and returns 0 if the commit is good, 1 if it is bad and 125 if it cannot tell.
/// `symptom` is an RE2 pattern for the failure that is followed, or empty for any but a compile or
/// link error.
int run_for_git_bisect(const std::function<RunRecord()>& run, const std::string& symptom);

}  // namespace kerndiff
