#pragma once

#include <span>

#include "harness/model/sum_bound.hpp"

namespace kerndiff {

/// From now on, follows the atomic additions that lead to this buffer of sums.
void follow_terms(std::span<const char> buffer, ScalarType type);

/// For such a buffer, once the kernel has ended. Empty if no addition led to it.
SumBounds bounds_of_sums(std::span<const char> buffer, std::uint64_t ulp);

}  // namespace kerndiff
