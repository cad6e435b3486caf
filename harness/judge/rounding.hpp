#pragma once

#include <string>

#include "harness/model/case.hpp"
#include "harness/model/expectation.hpp"

namespace kerndiff {

/// The tolerance that accepts a near miss, such as `{"ulp": 2}`. Empty if it is no near miss, or if
/// such a tolerance would leave little to check. An absolute one stays absolute, and a sum gets
/// none.
///
/// An element is near if half its digits are right. Where cancellation has left fewer, its error
/// must be that small beside the buffer's median magnitude.
std::string suggest_tolerance(const Rule& missed, const Buffer& got,
                              const ExpectedBuffer& expected);

}  // namespace kerndiff
