#pragma once

// The addresses of many lanes, checked in one pass.

#include <cstddef>
#include <optional>
#include <utility>
#include <vector>

#include "harness/emulator/machine/lattice.hpp"

namespace kerndiff::emulator {

/// An offset for each lane, modulo 2^32.
struct LaneOffsets {
  /// One for each lane, or with a `step` one for each group. They start with that of `first_lane`.
  const Word* values = nullptr;
  Lane first_lane = 0;
  /// From each lane of a group to the next.
  std::optional<Word> step;

  Word operator[](Lane lane) const {
    const Lane index = lane - first_lane;
    return step ? values[index / group_size] + static_cast<Word>(index % group_size) * *step
                : values[index];
  }

  /// How many values stand for one warp.
  std::size_t per_warp() const { return step ? warp_size / group_size : warp_size; }
  const Word* of_warp(std::size_t warp) const {
    return values + (warp - first_lane / warp_size) * per_warp();
  }

  /// Zeros for the warp of this lane.
  static LaneOffsets none_around(Lane lane) {
    static constexpr std::array<Word, warp_size / group_size> zeros{};
    return {zeros.data(), lane / warp_size * warp_size, 0};
  }
};

/// Where some lanes have their bytes.
struct Places {
  explicit Places(std::size_t batch_lanes) : own_values(batch_lanes) {}

  LaneOffsets offsets() const { return {values, 0, step}; }

  ActiveLanes lanes;
  std::byte* base = nullptr;
  /// As in LaneOffsets.
  const Word* values = nullptr;
  std::optional<Word> step;
  /// Holds the values, unless they are those of a pattern.
  Rows own_values;
  /// How many bytes further on the same step is likely to go next, or zero.
  std::ptrdiff_t ahead = 0;
};

/// Predicts a step's next place in global memory from its last two. The processor cannot, since all
/// steps share the same few instructions.
class Strides {
 public:
  std::ptrdiff_t after(std::size_t step, const std::byte* place) {
    const auto address = reinterpret_cast<std::uintptr_t>(place);
    return static_cast<std::ptrdiff_t>(address -
                                       std::exchange(last_[step % last_.size()], address));
  }

 private:
  std::array<std::uintptr_t, 128> last_{};
};

/// The offsets of the groups for the latest few affine rows. A loop's addresses mostly differ only
/// in where they start.
class OffsetPatterns {
 public:
  using Samples = std::array<Word, group_size>;

  /// Makes `places` follow the pattern with these samples. Valid until the next call.
  void apply(const Lattice& lattice, const Samples& samples, Places& places);

 private:
  struct Pattern {
    Samples samples;
    std::vector<Word> groups;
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
