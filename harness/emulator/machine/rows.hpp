#pragma once

// A row is one word for each lane, side by side. These loops serve registers and local memory.

#include <boost/align/aligned_allocator.hpp>
#include <cstring>
#include <vector>

#include "harness/emulator/machine/lanes.hpp"
#include "harness/emulator/machine/simd.hpp"

namespace kerndiff::emulator {

using Rows = std::vector<Word, boost::alignment::aligned_allocator<Word, 64>>;

/// Patterns are looked for in groups of this many neighbouring lanes, and not in whole warps,
/// because the rows of a two-dimensional block are often narrower than a warp.
inline constexpr std::size_t group_size = 8;
using Group [[gnu::vector_size(group_size * sizeof(Word))]] = Word;

inline bool is_zero(const Group& group) {
  std::array<std::uint64_t, sizeof(Group) / sizeof(std::uint64_t)> parts{};
  std::memcpy(&parts, &group, sizeof group);
  return (parts[0] | parts[1] | parts[2] | parts[3]) == 0;
}

/// A row in which lane n holds `first + n * step`. With a step of 0 it is uniform.
struct AffineRow {
  Word first = 0;
  Word step = 0;

  Word operator[](Lane lane) const { return first + static_cast<Word>(lane) * step; }

  /// Whether the values wrap around neither as signed nor as unsigned numbers.
  bool never_wraps(std::size_t lanes) const {
    constexpr Word half = Word{1} << 31;
    return first % half + std::uint64_t{step} * (lanes - 1) < half;
  }
};

void copy_row(SimdTarget target, Word* to, const Word* from, const ActiveLanes& active);
void fill_row(SimdTarget target, Word* to, Word value, const ActiveLanes& active);
LaneSet find_in_row(SimdTarget target, const Word* row, Word value, const ActiveLanes& active);

void write_affine(SimdTarget target, Word* row, AffineRow affine, std::size_t warps);
bool holds_affine(SimdTarget target, const Word* row, AffineRow affine, std::size_t warps);

}  // namespace kerndiff::emulator
