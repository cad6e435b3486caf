#include "harness/emulator/machine/places.hpp"

#include <algorithm>

namespace kerndiff::emulator {
namespace {

std::size_t even_lanes_of(const Word* groups, std::size_t warps, Word step) {
  const Word apart = step * Word{group_size};
  Word in_halves = 0;
  Word between_halves = 0;
  for (const Word* end = groups + warps * groups_in_warp; groups < end; groups += groups_in_warp) {
    in_halves |= (groups[1] - groups[0] - apart) | (groups[3] - groups[2] - apart);
    between_halves |= groups[2] - groups[1] - apart;
  }
  if (in_halves != 0) {
    return group_size;
  }
  return between_halves != 0 ? warp_size / 2 : warp_size;
}

/// The range is below 2^31, so an offset beyond it is negative, or leaves negative room.
template <class Words>
void note_strays(Words& wrong, const Words& offsets, const Reach& reach) {
  wrong |=
      ((offsets | (reach.range - offsets)) & ~Reach::max_range) | (offsets & (reach.alignment - 1));
}

bool is_in_reach(Word offset, const Reach& reach) {
  Word wrong = 0;
  note_strays(wrong, offset, reach);
  return wrong == 0;
}

/// Inactive lanes take part too, since that is quicker than to mask them. They can only hide a
/// step, or cause a second look.
void survey_lanes(const BaseRows rows, const Reach reach, const std::size_t* shifts,
                  Places& places) {
  ActiveLanes& lanes = places.lanes;
  const Word* const leaders = rows.low + lanes.leader() / group_size * group_size;
  const Word step = leaders[1] - leaders[0];
  const Group steps = lanes_of_group * step;
  Word* const found = places.own_values.data();
  Group wrong{};
  Group uneven{};
  lanes.for_each_warp([&](std::size_t warp, Word) {
    const auto shift = static_cast<Word>(shifts == nullptr ? 0 : shifts[warp]);
    for (std::size_t group = 0; group < groups_in_warp; ++group) {
      const Lane first = warp * warp_size + group * group_size;
      Group values;
      load_group(values, rows.low + first);
      uneven |= (values - rows.low[first]) ^ steps;
      values -= reach.lowest;
      note_strays(wrong, values, reach);
      store_group(found + first, values + shift);
      if (rows.high != nullptr) {
        load_group(values, rows.high + first);
        wrong |= values ^ rows.wanted_high;
      }
    }
  });
  if (!is_zero(wrong)) {
    const Word* const high = rows.high == nullptr ? rows.low : rows.high;
    const Word high_mask = rows.high == nullptr ? 0 : ~Word{0};
    lanes.is_full = false;
    lanes.set = lanes_where(lanes, [&](Lane lane) {
      Word bits = (high[lane] ^ rows.wanted_high) & high_mask;
      note_strays(bits, rows.low[lane] - reach.lowest, reach);
      return bits == 0;
    });
  }
  places.offsets = {found, 0, is_zero(uneven) ? std::optional(step) : std::nullopt};
  if (places.offsets.step) {
    for (std::size_t group = lanes.first_warp * groups_in_warp;
         group < lanes.end_warp * groups_in_warp; ++group) {
      found[group] = found[group * group_size];
    }
  }
}

void survey_even_groups(const Reach reach, const std::size_t* shifts, Places& places) {
  using Quad [[gnu::vector_size(groups_in_warp * sizeof(Word))]] = Word;
  const Word step = *places.offsets.step;
  // With a short step, the ends of a group tell of all its lanes.
  const bool are_ends_enough = step + (1U << 27) < 1U << 28 && step % reach.alignment == 0;
  Word* const groups = places.own_values.data();
  ActiveLanes& lanes = places.lanes;
  places.offsets.even_lanes = even_lanes_of(groups, lanes.end_warp, step);
  lanes.for_each_warp([&](std::size_t warp, Word bits) {
    Quad offsets;
    std::memcpy(&offsets, groups + warp * groups_in_warp, sizeof offsets);
    offsets -= reach.lowest;
    Quad wrong{};
    note_strays(wrong, offsets, reach);
    note_strays(wrong, offsets + step * Word{group_size - 1}, reach);
    const auto halves = std::bit_cast<std::array<std::uint64_t, 2>>(wrong);
    if ((halves[0] | halves[1]) != 0 || !are_ends_enough) {
      for_each_bit(bits, [&](Lane lane) {
        const Word offset =
            offsets[lane / group_size] + static_cast<Word>(lane % group_size) * step;
        bits &= is_in_reach(offset, reach) ? ~Word{0} : ~lane_bits[lane];
      });
      lanes.set.warps[warp] = bits;
      lanes.is_full &= bits == ~Word{0};
    }
    offsets += static_cast<Word>(shifts == nullptr ? 0 : shifts[warp]);
    std::memcpy(groups + warp * groups_in_warp, &offsets, sizeof offsets);
  });
}

}  // namespace

const LaneOffsets& OffsetPatterns::find(const Lattice& lattice, const Samples& samples) {
  auto* found = std::ranges::find_if(patterns_, [&](const Pattern& pattern) {
    Word differences = 0;
    for (std::size_t index = 0; index < samples.size(); ++index) {
      differences |= pattern.samples[index] ^ samples[index];
    }
    return differences == 0 && !pattern.groups.empty();
  });
  if (found == patterns_.end()) {
    found = &patterns_[oldest_++ % patterns_.size()];
    found->samples = samples;
    found->groups.resize(lattice.lanes() / group_size);
    lattice.write_groups(found->groups.data(), samples.data());
    const Word step = samples[1] - samples[0];
    found->offsets = {found->groups.data(), 0, step,
                      even_lanes_of(found->groups.data(), lattice.lanes() / warp_size, step)};
  }
  return found->offsets;
}

void survey(SimdTarget target, const BaseRows& rows, const Reach& reach, const std::size_t* shifts,
            Places& places) {
  simd_versions<survey_lanes>[target](rows, reach, shifts, places);
}

void survey_groups(SimdTarget target, const Reach& reach, const std::size_t* shifts,
                   Places& places) {
  simd_versions<survey_even_groups>[target](reach, shifts, places);
}

}  // namespace kerndiff::emulator
