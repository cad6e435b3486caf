#include "harness/emulator/machine/places.hpp"

#include <cstring>

namespace kerndiff::emulator {
namespace {

void drop_lanes_out_of_reach(const Reach& reach, ActiveLanes& lanes) {
  const Word* const high_row = reach.high_row == nullptr ? reach.low_row : reach.high_row;
  const Word high_mask = reach.high_row == nullptr ? 0 : ~Word{0};
  lanes.set = lanes_where(lanes, [&](Lane lane) {
    const Word offset = reach.low_row[lane] - reach.lowest;
    const Word wrong_bits =
        ((high_row[lane] ^ reach.high) & high_mask) | (offset & (reach.alignment - 1));
    return (wrong_bits | (offset > reach.range ? 1 : 0)) == 0;
  });
}

/// Inactive lanes take part too, since that is quicker than to mask them. They can only hide a
/// pattern, or cause a second look.
void survey_groups(const Reach reach, const std::size_t* shifts, Places& places) {
  constexpr Group word_steps{0, 4, 8, 12, 16, 20, 24, 28};
  const std::size_t first_warp = places.lanes.first_warp;
  const std::size_t end_warp = places.lanes.end_warp;
  Word* const found = places.offsets.data();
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
      std::memcpy(found + first, &offsets, sizeof offsets);
    }
  }
  // The range is below 2^31, so an offset beyond it is negative, or leaves negative room.
  Group wrong =
      ((offset_bits | room_bits) & ~Reach::max_range) | (offset_bits & (reach.alignment - 1));
  if (reach.high_row != nullptr) {
    for (Lane first = first_warp * warp_size; first < end_warp * warp_size; first += warp_size) {
      for (std::size_t group = 0; group < warp_size; group += group_size) {
        Group values;
        std::memcpy(&values, reach.high_row + first + group, sizeof values);
        wrong |= values ^ reach.high;
      }
    }
  }
  if (!is_zero(wrong)) {
    drop_lanes_out_of_reach(reach, places.lanes);
  }
  using enum Places::Pattern;
  const auto unless_same = is_zero(not_consecutive) ? consecutive : scattered;
  places.pattern = is_zero(not_same) ? same : unless_same;
}

}  // namespace

void survey(SimdTarget target, const Reach& reach, const std::size_t* shifts, Places& places) {
  simd_versions<survey_groups>[target](reach, shifts, places);
}

}  // namespace kerndiff::emulator
