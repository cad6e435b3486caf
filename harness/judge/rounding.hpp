#pragma once

// Tells a difference in rounding from a wrong value. The line between them is half the type's
// digits, counted from the largest number involved, since cancellation keeps absolute errors.

#include <span>
#include <string>

#include "harness/case/buffer.hpp"
#include "reference/expectation.hpp"

namespace kerndiff {

/// The tolerance that accepts a near miss, such as `{"ulp": 2}`. Empty if it is no near miss.
/// An absolute one stays absolute, and a sum gets none.
std::string suggest_tolerance(const Tolerance& missed, const Buffer& got,
                              const ExpectedBuffer& expected);

/// Whether rounding a product of two of the inputs, or not rounding it, can explain each
/// difference.
bool is_off_by_rounding(const Buffer& got, const ExpectedBuffer& expected,
                        std::span<const Buffer> inputs);

}  // namespace kerndiff
