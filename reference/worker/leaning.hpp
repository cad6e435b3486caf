#pragma once

// Moves math functions' results within their bounds, and notes which functions are called.

#include <vector>

#include "reference/host/latitude.hpp"

namespace kerndiff {

void set_math_latitude(const Latitude& latitude);

/// Empty unless the latitude asked for it.
std::vector<MathUse> math_used();

}  // namespace kerndiff
