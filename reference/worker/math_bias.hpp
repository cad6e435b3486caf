#pragma once

// Moves math functions' results within their bounds, and notes which functions are called.

#include <vector>

#include "reference/host/freedoms.hpp"

namespace kerndiff {

void set_math_freedoms(const Freedoms& freedoms);

/// Empty unless the freedoms asked for it.
std::vector<MathUse> math_used();

}  // namespace kerndiff
