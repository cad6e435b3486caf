#include "harness/emulator/machine/rows.hpp"

#include <cstring>

namespace kerndiff::emulator {
namespace {

template <class Source>
void blend(Word* to, const ActiveLanes& active, Source source) {
  if (active.exclusive) {
    return for_each_lane_in_simd(active.first_warp, active.end_warp,
                                 [=](Lane lane) { to[lane] = source(lane); });
  }
  active.for_each_warp([&](std::size_t warp, Word bits) {
    const Lane first = warp * warp_size;
    for_lanes_in_simd<warp_size>([=](Lane lane) {
      const Word mask = (bits & lane_bits[lane]) != 0 ? ~Word{0} : 0;
      to[first + lane] = (source(first + lane) & mask) | (to[first + lane] & ~mask);
    });
  });
}

void copy(Word* to, const Word* from, const ActiveLanes& active) {
  blend(to, active, [from](Lane lane) { return from[lane]; });
}

void fill(Word* to, Word value, const ActiveLanes& active) {
  blend(to, active, [value](Lane) { return value; });
}

LaneSet find(const Word* row, Word value, const ActiveLanes& active) {
  return lanes_where(active, [=](Lane lane) { return row[lane] == value; });
}

constexpr Group lanes_of_group{0, 1, 2, 3, 4, 5, 6, 7};

/// Calls `visit(lane, values)` for each group of lanes.
template <class Visit>
void for_each_group(AffineRow affine, std::size_t warps, Visit visit) {
  Group values = affine.first + lanes_of_group * affine.step;
  for (Lane first = 0; first < warps * warp_size; first += warp_size) {
    for (Lane lane = 0; lane < warp_size; lane += group_size) {
      visit(first + lane, values + static_cast<Word>(lane) * affine.step);
    }
    values += Word{warp_size} * affine.step;
  }
}

void write(Word* row, AffineRow affine, std::size_t warps) {
  for_each_group(affine, warps, [row](Lane lane, const Group& values) {
    std::memcpy(row + lane, &values, sizeof values);
  });
}

bool holds(const Word* row, AffineRow affine, std::size_t warps) {
  Group differences{};
  for_each_group(affine, warps, [&](Lane lane, const Group& values) {
    Group found;
    std::memcpy(&found, row + lane, sizeof found);
    differences |= found ^ values;
  });
  return is_zero(differences);
}

}  // namespace

void copy_row(SimdTarget target, Word* to, const Word* from, const ActiveLanes& active) {
  simd_versions<copy>[target](to, from, active);
}

void fill_row(SimdTarget target, Word* to, Word value, const ActiveLanes& active) {
  simd_versions<fill>[target](to, value, active);
}

LaneSet find_in_row(SimdTarget target, const Word* row, Word value, const ActiveLanes& active) {
  return simd_versions<find>[target](row, value, active);
}

void write_affine(SimdTarget target, Word* row, AffineRow affine, std::size_t warps) {
  simd_versions<write>[target](row, affine, warps);
}

bool holds_affine(SimdTarget target, const Word* row, AffineRow affine, std::size_t warps) {
  return simd_versions<holds>[target](row, affine, warps);
}

}  // namespace kerndiff::emulator
