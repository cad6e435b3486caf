#pragma once

// A lane is one thread's place in a batch. Each block starts at a warp boundary.

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <vector>

namespace kerndiff::emulator {

using Word = std::uint32_t;
using Lane = std::size_t;
using WarpNumber = std::uint16_t;

inline constexpr std::size_t warp_size = 32;
inline constexpr std::size_t max_block_threads = 1024;
inline constexpr std::size_t max_block_warps = max_block_threads / warp_size;
/// Only a cluster or a cooperative grid makes a batch larger than the largest block.
inline constexpr std::size_t max_lanes = 1 << 16;

/// What memory and registers hold until they are written. As a float it is about -6.3e18.
inline constexpr Word unwritten_word = 0xdeadbeef;

constexpr std::uint64_t round_up(std::uint64_t value, std::uint64_t multiple) {
  return (value + multiple - 1) / multiple * multiple;
}

/// Calls `visit` with the position of each set bit, lowest first.
template <class Visit>
void for_each_bit(Word bits, const Visit& visit) {
  for (; bits != 0; bits &= bits - 1) {
    visit(static_cast<std::size_t>(std::countr_zero(bits)));
  }
}

/// A word for each warp, which is zero until it is set. Those of an ordinary batch take no memory
/// from the heap.
class WarpWords {
 public:
  Word operator[](std::size_t warp) const {
    if (warp < first_.size()) [[likely]] {
      return first_[warp];
    }
    return warp < size() ? further_[warp - first_.size()] : 0;
  }

  Word& operator[](std::size_t warp) {
    if (warp < first_.size()) [[likely]] {
      return first_[warp];
    }
    return further(warp - first_.size());
  }

  /// Those of the largest block's warps.
  const std::array<Word, max_block_warps>& first() const { return first_; }

  /// All words from here on are zero.
  std::size_t size() const { return first_.size() + further_.size(); }

  /// Each word becomes `join` of it and the other's. Two zeros must give zero.
  template <class Join>
  void combine(const WarpWords& other, const Join& join) {
    for (std::size_t warp = 0; warp < first_.size(); ++warp) {
      first_[warp] = join(first_[warp], other.first_[warp]);
    }
    if (!further_.empty() || !other.further_.empty()) [[unlikely]] {
      for (std::size_t warp = std::max(size(), other.size()); warp-- > first_.size();) {
        (*this)[warp] = join((*this)[warp], other[warp]);
      }
    }
  }

  bool is_zero() const {
    Word any = 0;
    for (const Word warp : first_) {
      any |= warp;
    }
    return any == 0 && (further_.empty() || std::ranges::max(further_) == 0);
  }

  bool operator==(const WarpWords& other) const {
    bool is_equal = first_ == other.first_;
    for (std::size_t warp = first_.size(); is_equal && warp < std::max(size(), other.size());
         ++warp) {
      is_equal = (*this)[warp] == other[warp];
    }
    return is_equal;
  }

 private:
  [[gnu::noinline]] Word& further(std::size_t index) {
    further_.resize(std::max(further_.size(), index + 1));
    return further_[index];
  }

  std::array<Word, max_block_warps> first_{};
  std::vector<Word> further_;
};

/// A set of lanes.
struct LaneSet {
  WarpWords warps;

  static LaneSet of(Lane lane) {
    LaneSet set;
    set.insert(lane);
    return set;
  }

  void insert(Lane lane) { warps[lane / warp_size] |= Word{1} << (lane % warp_size); }

  void insert_warps(std::size_t first, std::size_t count) {
    while (count-- > 0) {
      warps[first + count] = ~Word{0};
    }
  }

  bool contains(Lane lane) const { return (warps[lane / warp_size] >> lane % warp_size & 1) != 0; }
  bool empty() const { return warps.is_zero(); }

  /// How many lanes it has in these warps.
  std::size_t count_in(std::size_t first, std::size_t count) const {
    std::size_t lanes = 0;
    while (count-- > 0) {
      lanes += std::popcount(warps[first + count]);
    }
    return lanes;
  }

  LaneSet& operator|=(const LaneSet& other) {
    warps.combine(other.warps, [](Word own, Word added) { return own | added; });
    return *this;
  }

  LaneSet& operator-=(const LaneSet& other) {
    warps.combine(other.warps, [](Word own, Word removed) { return own & ~removed; });
    return *this;
  }

  bool operator==(const LaneSet&) const = default;

  friend LaneSet operator-(LaneSet left, const LaneSet& right) {
    left -= right;
    return left;
  }
};

/// A row to be read a warp at a time. If all its lanes are alike, one warp stands for all.
struct Source {
  const Word* words;
  std::size_t warp_stride;

  const Word* warp(std::size_t index) const { return words + index * warp_stride; }
};

/// The lanes that execute the current step.
struct ActiveLanes {
  LaneSet set;
  /// The whole warps from `first_warp` up to `end_warp` hold them all.
  std::size_t first_warp = 0;
  std::size_t end_warp = 0;
  /// Whether the warps that have some hold no other live thread, so that a register write needs no
  /// mask.
  bool exclusive = false;
  /// Whether every lane of those warps is active.
  bool is_full = false;
  /// Whether the batch has no other live thread, so that a write replaces the whole of a row.
  bool is_everyone = false;

  /// `set` must not be empty.
  static ActiveLanes of(const LaneSet& set) {
    ActiveLanes lanes{set, 0, set.warps.size()};
    while (set.warps[lanes.first_warp] == 0) {
      ++lanes.first_warp;
    }
    while (set.warps[lanes.end_warp - 1] == 0) {
      --lanes.end_warp;
    }
    return lanes;
  }

  static ActiveLanes of(Lane lane) {
    return {LaneSet::of(lane), lane / warp_size, lane / warp_size + 1};
  }

  Lane first_lane() const { return first_warp * warp_size; }
  Lane leader() const { return first_lane() + std::countr_zero(set.warps[first_warp]); }
  std::size_t warp_count() const { return end_warp - first_warp; }

  std::size_t count() const {
    return is_full ? warp_count() * warp_size : set.count_in(first_warp, warp_count());
  }

  /// Calls `visit(warp, bits)` for each warp that has an active lane.
  template <class Visit>
  void for_each_warp(const Visit& visit) const {
    for (std::size_t warp = first_warp, end = end_warp; warp < end; ++warp) {
      if (set.warps[warp] != 0) {
        visit(warp, set.warps[warp]);
      }
    }
  }

  /// `visit` may retire the lane that it is given.
  template <class Visit>
  void for_each(const Visit& visit) const {
    for_each_warp([&](std::size_t warp, Word bits) {
      for_each_bit(bits, [&](std::size_t bit) { visit(warp * warp_size + bit); });
    });
  }
};

}  // namespace kerndiff::emulator
