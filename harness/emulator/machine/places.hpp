#pragma once

// The addresses of many lanes, checked in one pass.

#include <cstddef>
#include <vector>

#include "harness/emulator/machine/lane_offsets.hpp"
#include "harness/emulator/machine/lattice.hpp"

namespace kerndiff::emulator {

/// Where some lanes have their bytes.
struct Places {
  explicit Places(std::size_t batch_lanes) : own_values(batch_lanes) {}

  ActiveLanes lanes;
  std::byte* base = nullptr;
  /// From `base`, for the lanes from 0 on.
  LaneOffsets offsets;
  /// Holds the values, unless they are those of a pattern.
  Rows own_values;
};

/// The offsets of the groups for the latest few affine rows. A loop's addresses mostly differ only
/// in where they start.
class OffsetPatterns {
 public:
  using Samples = std::array<Word, group_size>;

  /// Valid until the next call.
  const LaneOffsets& find(const Lattice& lattice, const Samples& samples);

 private:
  struct Pattern {
    Samples samples;
    std::vector<Word> groups;
    LaneOffsets offsets;
  };

  std::array<Pattern, 8> patterns_{};
  std::size_t oldest_ = 0;
};

/// The low words of a base register that lead into one region.
struct Reach {
  static constexpr Word max_range = ~Word{0} / 2;

  Word lowest;
  Word range;
  Word alignment;
};

/// The rows of a base register, and the high word that the lanes must have.
struct BaseRows {
  const Word* low;
  /// Null if all lanes have that word.
  const Word* high;
  Word wanted_high = 0;
};

/// Sets each lane's offset to its distance from the lowest value plus its warp's shift, finds a
/// step if there is one, and drops the lanes that are out of reach.
void survey(SimdTarget target, const BaseRows& rows, const Reach& reach, const std::size_t* shifts,
            Places& places);

/// The same for places that have a step already, and the base register's low words as their own
/// values.
void survey_groups(SimdTarget target, const Reach& reach, const std::size_t* shifts,
                   Places& places);

}  // namespace kerndiff::emulator
