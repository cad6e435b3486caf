#include "harness/emulator/machine/registers.hpp"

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

void copy_row(Word* to, const Word* from, const ActiveLanes& active) {
  blend(to, active, [from](Lane lane) { return from[lane]; });
}

void fill_row(Word* to, Word value, const ActiveLanes& active) {
  blend(to, active, [value](Lane) { return value; });
}

LaneSet find_in_row(const Word* row, Word value, const ActiveLanes& active) {
  return lanes_where(active, [=](Lane lane) { return row[lane] == value; });
}

}  // namespace

RegisterFile::RegisterFile(std::size_t lanes, std::size_t fixed_rows, SimdTarget target)
    : lanes_(lanes), target_(target), fixed_(fixed_rows * lanes) {}

void RegisterFile::select_frame(std::size_t first_row, std::size_t rows) {
  if (const std::size_t needed = (first_row + rows) * lanes_; stack_.size() < needed) {
    stack_.resize(needed, unwritten_word);
  }
  frame_ = stack_.data() + first_row * lanes_;
}

void RegisterFile::copy(Register to, Register from, const ActiveLanes& active) {
  for (unsigned word = 0; word < to.words; ++word) {
    simd_versions<copy_row>[target_](row(to.slice(word, 1)), row(from.slice(word, 1)), active);
  }
}

void RegisterFile::fill(Register to, std::uint64_t value, const ActiveLanes& active) {
  for (unsigned word = 0; word < to.words; ++word) {
    const auto part = static_cast<Word>(value >> (word % 2 * 32));
    simd_versions<fill_row>[target_](row(to.slice(word, 1)), part, active);
  }
}

LaneSet RegisterFile::lanes_holding(Register which, Word value, const ActiveLanes& active) {
  return simd_versions<find_in_row>[target_](row(which), value, active);
}

}  // namespace kerndiff::emulator
