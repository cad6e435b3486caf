#pragma once

// One SIMD pass over a block of results. In an exhaustive sweep it is all that most blocks need.

#include <array>
#include <cstddef>
#include <cstdint>

#include "harness/model/truth.hpp"

namespace kerndiff {

struct BlockScan {
  static constexpr std::size_t counted_steps = 4;

  /// Whether each result is defined, and is equal to what it should be or is a float that is at
  /// most `counted_steps` off within one binade. The figures below hold only then.
  bool is_plain = false;
  /// How many are more than 0 steps off, more than 1, and so on.
  std::array<std::uint32_t, counted_steps> beyond{};
  std::uint32_t max_ulp = 0;
  float max_ulp_exact = 0;
};

/// Of the block of a chunk that starts at `first`. Also makes each NaN in `got` the canonical one.
BlockScan scan_block(Column got, const Truth& truth, std::size_t first, std::size_t count);

/// Whether all the floats have one sign and exponent.
bool share_a_binade(Column values, std::size_t count);

}  // namespace kerndiff
