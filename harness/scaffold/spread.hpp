#pragma once

// How far evaluations of one buffer lie apart. Pure functions.

#include <span>

#include "harness/model/case.hpp"

namespace kerndiff {

/// One buffer after two evaluations.
struct BufferPair {
  const Buffer* plain;
  const Buffer* varied;
};

struct Spread {
  ScalarType type = ScalarType::f32;
  /// The most elements that differ within one pair.
  std::size_t differing = 0;
  std::uint64_t ulp = 0;
  double absolute = 0;
  /// The median size of the values, or a lower one if that would leave many of them unchecked.
  double scale = 0;
  /// The largest difference, as a share of its value's size plus `scale`. Cancellation makes a
  /// value small but not its error, which is why `scale` is there.
  double share = 0;
  /// Whether an integer differs, or a number and a NaN or an infinity.
  bool jumps = false;
};

/// Elements that kept their poison have no part in the scale. Those in `exact` count as integers.
Spread spread_of(std::span<const BufferPair> pairs, const std::vector<ElementRange>& exact = {});

/// Whether rounding alone costs more than half of the type's digits, or decides a jump. So too if a
/// tolerance would have to allow more than an eighth of a value.
bool is_ill_conditioned(const Spread& spread);

/// A few samples show less than the worst case, so a tolerance is this many times their spread.
inline constexpr unsigned spread_margin = 4;

/// For a spread of floats that is not ill-conditioned.
Tolerance tolerance_for(const Spread& spread);

/// Whether each pair holds the same records of `length` elements, in whatever order.
bool are_permutations(std::span<const BufferPair> pairs, std::size_t length);

}  // namespace kerndiff
