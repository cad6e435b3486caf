#pragma once

// The documented bounds of the functions that a kernel calls, from the tables of the math suite.

#include <span>

#include "reference/host/freedoms.hpp"

namespace kerndiff {

struct DocumentedBounds {
  /// For each function, the widest that holds at the operands it met, in any release.
  std::vector<MathBound> bounds;
  /// The functions that have none at some of those operands.
  std::vector<std::string> unbounded;
};

DocumentedBounds documented_bounds(std::span<const MathUse> uses, bool is_fast_math);

/// Such as "expf by 2 ulp".
std::string describe(const MathBound& bound);

}  // namespace kerndiff
