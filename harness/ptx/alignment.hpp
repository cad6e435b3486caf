#pragma once

// Which elements of two sequences are the same ones.

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace kerndiff {

struct Match {
  std::size_t older = 0;
  std::size_t newer = 0;
};

/// Pairs of equal keys, rising on both sides. They are as many as can be for sequences of up to a
/// thousand keys. Longer ones may get fewer, so that the time stays in proportion to the length.
std::vector<Match> align(std::span<const std::uint64_t> older,
                         std::span<const std::uint64_t> newer);

}  // namespace kerndiff
