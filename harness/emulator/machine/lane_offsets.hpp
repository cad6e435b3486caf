#pragma once

#include <array>
#include <cstddef>
#include <optional>
#include <type_traits>

#include "harness/emulator/machine/rows.hpp"

namespace kerndiff::emulator {

inline constexpr std::size_t groups_in_warp = warp_size / group_size;

/// An offset for each lane, modulo 2^32.
struct LaneOffsets {
  /// One for each lane, or with a `step` one for each group. They start with that of `first_lane`.
  const Word* values = nullptr;
  Lane first_lane = 0;
  /// From each lane of a group to the next.
  std::optional<Word> step;
  /// The step holds within each group, each half of a warp or each warp.
  std::size_t even_lanes = group_size;

  Word operator[](Lane lane) const {
    const Lane index = lane - first_lane;
    return step ? values[index / group_size] + static_cast<Word>(index % group_size) * *step
                : values[index];
  }

  /// How many values stand for one warp.
  std::size_t per_warp() const { return step ? groups_in_warp : warp_size; }
  const Word* of_warp(std::size_t warp) const {
    return values + (warp - first_lane / warp_size) * per_warp();
  }

  /// Zeros for the warp of this lane.
  static LaneOffsets none_around(Lane lane) {
    static constexpr std::array<Word, groups_in_warp> zeros{};
    return {zeros.data(), lane / warp_size * warp_size, 0, warp_size};
  }
};

template <std::size_t lanes>
using PieceSize = std::integral_constant<std::size_t, lanes>;

namespace detail {

template <std::size_t size, class Visit>
void for_each_whole_piece(const Word* groups, const Visit& visit) {
  for (Lane lane = 0; lane < warp_size; lane += size) {
    visit(groups[lane / group_size], lane, PieceSize<size>{});
  }
}

template <class Visit>
void for_each_single(const Word* values, Word lanes, const Visit& visit) {
  if (lanes != ~Word{0}) {
    return for_each_bit(lanes, [&](Lane lane) { visit(values[lane], lane, PieceSize<1>{}); });
  }
#pragma GCC unroll 8
  for (Lane lane = 0; lane < warp_size; ++lane) {
    visit(values[lane], lane, PieceSize<1>{});
  }
}

template <class Visit>
void for_each_piece_of_groups(const Word* groups, Word step, bool is_wanted, Word lanes,
                              const Visit& visit) {
  for (Lane start = 0; lanes != 0; start += group_size, lanes >>= group_size) {
    const Word offset = groups[start / group_size];
    const auto single = [&](Lane lane) {
      visit(static_cast<Word>(offset + lane * step), start + lane, PieceSize<1>{});
    };
    if ((lanes & whole_group) != whole_group) {
      for_each_bit(lanes & whole_group, single);
    } else if (is_wanted) {
      visit(offset, start, PieceSize<group_size>{});
    } else {
      for (Lane lane = 0; lane < group_size; ++lane) {
        single(lane);
      }
    }
  }
}

}  // namespace detail

/// Splits the lanes into pieces of 1, 8, 16 or 32 neighbours whose offsets are `wanted_step` apart.
/// For each warp in ascending order it calls `in_warp(warp, each_piece)`, and `each_piece(visit)`
/// calls `visit(offset, place in the warp, PieceSize)` for the first lane of each of its pieces.
template <class InWarp>
void for_each_piece(const LaneView lanes, const LaneOffsets offsets, Word wanted_step,
                    const InWarp in_warp) {
  if (!offsets.step) {
    return lanes.for_each_warp([&](std::size_t warp, Word bits) {
      in_warp(warp,
              [&](auto visit) { detail::for_each_single(offsets.of_warp(warp), bits, visit); });
    });
  }
  const Word step = *offsets.step;
  const std::size_t size = step == wanted_step ? offsets.even_lanes : 1;
  lanes.for_each_warp([&](std::size_t warp, Word bits) {
    const Word* const groups = offsets.of_warp(warp);
    in_warp(warp, [&](auto visit) {
      if (bits != ~Word{0} || size <= group_size) {
        detail::for_each_piece_of_groups(groups, step, size > 1, bits, visit);
      } else if (size == warp_size) {
        detail::for_each_whole_piece<warp_size>(groups, visit);
      } else {
        detail::for_each_whole_piece<warp_size / 2>(groups, visit);
      }
    });
  });
}

}  // namespace kerndiff::emulator
