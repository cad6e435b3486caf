#include "harness/emulator/machine/registers.hpp"

namespace kerndiff::emulator {
namespace {

/// A table, since the portable target has no shift by a count that varies across a vector.
constexpr auto lane_bits = [] {
  std::array<Word, warp_size> bits{};
  for (std::size_t lane = 0; lane < warp_size; ++lane) {
    bits[lane] = Word{1} << lane;
  }
  return bits;
}();

template <class Source>
void blend(Word* to, const ActiveLanes& active, Source source) {
  if (active.exclusive) {
    return for_each_lane_in_simd(active.first_warp, active.end_warp,
                                 [=](Lane lane) { to[lane] = source(lane); });
  }
  active.for_each_warp([&](std::size_t warp, Word bits) {
    for_each_lane_in_simd(warp, warp + 1, [=](Lane lane) {
      const Word mask = (bits & lane_bits[lane - warp * warp_size]) != 0 ? ~Word{0} : 0;
      to[lane] = (source(lane) & mask) | (to[lane] & ~mask);
    });
  });
}

void copy_row(Word* to, const Word* from, const ActiveLanes& active) {
  blend(to, active, [from](Lane lane) { return from[lane]; });
}

void fill_row(Word* to, Word value, const ActiveLanes& active) {
  blend(to, active, [value](Lane) { return value; });
}

LaneSet pack_row(const Word* row, const ActiveLanes& active) {
  LaneSet set;
  active.for_each_warp([&](std::size_t warp, Word bits) {
    Word packed = 0;
    for (std::size_t lane = 0; lane < warp_size; ++lane) {
      packed |= lane_bits[lane] & (row[warp * warp_size + lane] != 0 ? ~Word{0} : 0);
    }
    set.warps[warp] = packed & bits;
  });
  return set;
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

LaneSet RegisterFile::true_lanes(Register predicate, const ActiveLanes& active) {
  return simd_versions<pack_row>[target_](row(predicate), active);
}

}  // namespace kerndiff::emulator
