#pragma once

#include <cstddef>
#include <string>

#include "reports/run_index.hpp"

namespace kerndiff {

/// GitLab refuses a file of 30 MB.
inline constexpr std::size_t junit_limit = 29'000'000;

/// One test for each result, the missing ones too, and one for the run's verdict. It has a failure
/// or an error just if the run is red. To stay within `limit` bytes it drops the evidence of later
/// failures, and then folds passes, skips and at last failures into one test that counts them.
std::string format_junit(const RunIndex& index, std::size_t limit = junit_limit);

}  // namespace kerndiff
