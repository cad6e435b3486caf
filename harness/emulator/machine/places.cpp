#include "harness/emulator/machine/places.hpp"

#include <cstring>

namespace kerndiff::emulator {
namespace {

using Group [[gnu::vector_size(group_size * sizeof(Word))]] = Word;

Word any_bits(const Group& group) {
  Word bits = 0;
  for (std::size_t lane = 0; lane < group_size; ++lane) {
    bits |= group[lane];
  }
  return bits;
}

/// The bits that show an offset to be out of reach. The range is below 2^31, so either the offset
/// or the room that it leaves is negative. It also works on the union of several lanes' bits.
Word wrong_bits(const Reach& reach, Word offset, Word room) {
  return ((offset | room) & ~Reach::max_range) | (offset & (reach.alignment - 1));
}

void drop_lanes_out_of_reach(const Reach& reach, ActiveLanes& lanes) {
  const Word* const high_row = reach.high_row == nullptr ? reach.low_row : reach.high_row;
  const Word high_mask = reach.high_row == nullptr ? 0 : ~Word{0};
  lanes.set = lanes_where(lanes, [&](Lane lane) {
    const Word offset = reach.low_row[lane] - reach.lowest;
    const Word wrong_high = (high_row[lane] ^ reach.high) & high_mask;
    return (wrong_bits(reach, offset, reach.range - offset) | wrong_high) == 0;
  });
}

/// Inactive lanes take part too, since that is quicker than to mask them. They can only hide a
/// pattern, or cause a second look.
void survey_groups(const Reach reach, const std::size_t* shifts, Places& places) {
  constexpr Group word_steps{0, 4, 8, 12, 16, 20, 24, 28};
  const std::size_t first_warp = places.lanes.first_warp;
  const std::size_t end_warp = places.lanes.end_warp;
  Group offset_bits{};
  Group room_bits{};
  Group not_same{};
  Group not_consecutive{};
  for (std::size_t warp = first_warp; warp < end_warp; ++warp) {
    const auto shift = static_cast<Word>(shifts == nullptr ? 0 : shifts[warp]);
    for (std::size_t group = 0; group < warp_size; group += group_size) {
      const Lane first = warp * warp_size + group;
      Group values;
      std::memcpy(&values, reach.low_row + first, sizeof values);
      const Group steps = values - reach.low_row[first];
      not_same |= steps;
      not_consecutive |= steps ^ word_steps;
      Group offsets = values - reach.lowest;
      offset_bits |= offsets;
      room_bits |= reach.range - offsets;
      offsets += shift;
      std::memcpy(&places.offsets[first], &offsets, sizeof offsets);
    }
  }
  Word wrong = wrong_bits(reach, any_bits(offset_bits), any_bits(room_bits));
  if (reach.high_row != nullptr) {
    for (Lane lane = first_warp * warp_size; lane < end_warp * warp_size; ++lane) {
      wrong |= reach.high_row[lane] ^ reach.high;
    }
  }
  if (wrong != 0) {
    drop_lanes_out_of_reach(reach, places.lanes);
  }
  using enum Places::Pattern;
  const auto unless_same = any_bits(not_consecutive) == 0 ? consecutive : scattered;
  places.pattern = any_bits(not_same) == 0 ? same : unless_same;
}

}  // namespace

void survey(SimdTarget target, const Reach& reach, const std::size_t* shifts, Places& places) {
  simd_versions<survey_groups>[target](reach, shifts, places);
}

}  // namespace kerndiff::emulator
