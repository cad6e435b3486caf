#pragma once

#include <array>
#include <cstdint>

namespace kerndiff {

/// The threads of a block, or the blocks of a grid or a cluster.
constexpr std::uint64_t volume_of(const std::array<std::uint32_t, 3>& extents) {
  return std::uint64_t{extents[0]} * extents[1] * extents[2];
}

}  // namespace kerndiff
