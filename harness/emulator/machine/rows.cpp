#include "harness/emulator/machine/rows.hpp"

namespace kerndiff::emulator {
namespace {

template <class Source>
void blend(Word* to, const ActiveLanes& active, Source source) {
  active.for_each_warp([&, is_whole = active.exclusive](std::size_t warp, Word bits) {
    const Lane first = warp * warp_size;
    if (is_whole || bits == ~Word{0}) {
      return for_lanes_in_simd<warp_size>(
          [=](Lane lane) { to[first + lane] = source(first + lane); });
    }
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

LaneSet find(const Word* row, Word value, bool is_held, const ActiveLanes& active) {
  if (is_held) {
    return lanes_where(active, [=](Lane lane) { return row[lane] == value; });
  }
  return lanes_where(active, [=](Lane lane) { return row[lane] != value; });
}

bool holds(const Word* row, Word value, const ActiveLanes& active) {
  Word found = 0;
  for (Lane lane = active.first_lane(), end = active.end_warp * warp_size; lane < end; ++lane) {
    found |= row[lane] == value ? ~Word{0} : 0;
  }
  return found != 0 && !find(row, value, true, active).empty();
}

}  // namespace

void copy_row(SimdTarget target, Word* to, const Word* from, const ActiveLanes& active) {
  simd_versions<copy>[target](to, from, active);
}

void fill_row(SimdTarget target, Word* to, Word value, const ActiveLanes& active) {
  simd_versions<fill>[target](to, value, active);
}

bool row_holds(SimdTarget target, const Word* row, Word value, const ActiveLanes& active) {
  return simd_versions<holds>[target](row, value, active);
}

LaneSet find_in_row(SimdTarget target, const Word* row, Word value, bool is_held,
                    const ActiveLanes& active) {
  return simd_versions<find>[target](row, value, is_held, active);
}

}  // namespace kerndiff::emulator
