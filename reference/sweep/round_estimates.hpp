#pragma once

#include <limits>

#include "harness/model/column.hpp"
#include "harness/model/sweep.hpp"
#include "reference/fast/estimator.hpp"

namespace kerndiff {

/// The offset of an element that only the exact tier can settle.
inline constexpr float unsettled = -std::numeric_limits<float>::infinity();

/// Stands for any offset that is smaller but not zero.
inline constexpr float least_offset = 0x1p-100F;
/// Stands for any that is larger.
inline constexpr float greatest_offset = 0x1p100F;

/// Rounds a block of estimates to the type of `want`, with offsets as a Rounded has them. An
/// element is unsettled if its radius leaves its rounding, its sign or its offset in doubt. Returns
/// whether any is.
bool round_estimates(const Estimates& estimates, std::size_t count, Direction direction,
                     Column want, float* offsets);

/// The largest offset in size, those of overflows aside. NaN if any is.
float least_error(Column want, const float* offsets, std::size_t count);

}  // namespace kerndiff
