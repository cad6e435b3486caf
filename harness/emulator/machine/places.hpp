#pragma once

// The addresses of many lanes, checked in one pass.

#include <cstddef>

#include "harness/emulator/machine/lanes.hpp"
#include "harness/emulator/machine/rows.hpp"

namespace kerndiff::emulator {

/// Where some lanes have their bytes.
struct Places {
  /// What holds for the words of each group.
  enum class Pattern { scattered, consecutive, same };

  ActiveLanes lanes;
  Pattern pattern = Pattern::scattered;
  std::byte* base = nullptr;
  Rows offsets;

  std::byte* of(Lane lane) const { return base + offsets[lane]; }
};

/// The values of a base register that lead into one region.
struct Reach {
  static constexpr Word max_range = ~Word{0} / 2;

  const Word* low_row;
  const Word* high_row;  ///< Null for a register of one word.
  Word high;
  Word lowest;
  Word range;
  Word alignment;
};

/// Sets each lane's offset to its distance from the lowest value plus its warp's shift, finds the
/// pattern, and drops the lanes that are out of reach.
void survey(SimdTarget target, const Reach& reach, const std::size_t* shifts, Places& places);

}  // namespace kerndiff::emulator
