#pragma once

// A row is one word for each lane, side by side. These loops serve registers and local memory.

#include <boost/align/aligned_allocator.hpp>
#include <cstring>
#include <vector>

#include "harness/emulator/machine/lanes.hpp"
#include "harness/emulator/machine/simd.hpp"

namespace kerndiff::emulator {

using Rows = std::vector<Word, boost::alignment::aligned_allocator<Word, cache_line>>;

/// Patterns are looked for in groups of this many neighbouring lanes, and not in whole warps,
/// because the rows of a two-dimensional block are often narrower than a warp.
inline constexpr std::size_t group_size = 8;
inline constexpr Word whole_group = (Word{1} << group_size) - 1;
using Group [[gnu::vector_size(group_size * sizeof(Word))]] = Word;

/// A group anywhere in memory. With memcpy, g++ may move it byte by byte.
struct [[gnu::packed, gnu::may_alias]] GroupInMemory {
  Group words;
};

inline void load_group(Group& group, const void* words) {
  group = static_cast<const GroupInMemory*>(words)->words;
}

inline void store_group(void* words, const Group& group) {
  static_cast<GroupInMemory*>(words)->words = group;
}

inline bool is_zero(const Group& group) {
  std::array<std::uint64_t, sizeof(Group) / sizeof(std::uint64_t)> parts{};
  std::memcpy(&parts, &group, sizeof group);
  return (parts[0] | parts[1] | parts[2] | parts[3]) == 0;
}

inline constexpr Group lanes_of_group{0, 1, 2, 3, 4, 5, 6, 7};

void copy_row(SimdTarget target, Word* to, const Word* from, const ActiveLanes& active);
void fill_row(SimdTarget target, Word* to, Word value, const ActiveLanes& active);
bool row_holds(SimdTarget target, const Word* row, Word value, const ActiveLanes& active);
/// The active lanes that hold the value, or those that do not.
LaneSet find_in_row(SimdTarget target, const Word* row, Word value, bool is_held,
                    const ActiveLanes& active);

}  // namespace kerndiff::emulator
