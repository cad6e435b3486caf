#pragma once

// 1,024 consecutive floats span so little that a polynomial through six values, checked at six
// more, stands for the function. That is several times quicker than a SIMD library, and serves the
// functions that none has.

#include "reference/fast/formula.hpp"

namespace kerndiff::fast {

/// A function of one operand, over `estimate_block` consecutive floats of one sign and binade.
struct Run {
  double first;
  double step;
  const Method& method;
  Estimates& result;
};

/// The shortcut for a function without waves, which is analytic wherever it is finite, and
/// monotonic on the way to a NaN, an overflow or an underflow.
bool interpolate(const Run& run);

/// Whether a run is so short that no wave, and no gap between poles, could hide between two nodes.
bool is_short(const Run& run);

/// For a function with waves or poles, which is constant on floats that are `Period` apart or more.
template <int Period>
bool interpolate_periodic(const Run& run) {
  return (is_short(run) || run.step >= Period || run.step <= -Period) && interpolate(run);
}

/// What `circle` may be off by, with room.
inline constexpr double circle_radius = 0x1p-48;

/// Sets the result's values to the operands' sines and its radii to their cosines, for the caller
/// to turn into estimates.
void circle(const Run& run);

}  // namespace kerndiff::fast
