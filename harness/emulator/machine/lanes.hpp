#pragma once

// A lane is one thread's place in a batch. Each block starts at a warp boundary.

#include <algorithm>
#include <array>
#include <bit>
#include <boost/container/small_vector.hpp>
#include <cstddef>
#include <cstdint>
#include <span>

namespace kerndiff::emulator {

using Word = std::uint32_t;
using Lane = std::size_t;
using WarpNumber = std::uint16_t;

inline constexpr std::size_t warp_size = 32;
inline constexpr std::size_t max_block_threads = 1024;
inline constexpr std::size_t max_block_warps = max_block_threads / warp_size;
/// Only a cluster or a cooperative grid makes a batch larger than this.
inline constexpr std::size_t wide_batch_lanes = 4096;
inline constexpr std::size_t max_lanes = 1 << 16;

inline constexpr std::size_t cache_line = 64;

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

/// A word for each warp, which is zero until it is set. Only those that have been set cost time,
/// and those of an ordinary batch take no memory from the heap.
class WarpWords {
 public:
  WarpWords() = default;
  // A move would save nothing, and g++ 12 sees an overflow in that of a small_vector.
  WarpWords(const WarpWords&) = default;
  WarpWords& operator=(const WarpWords&) = default;

  Word operator[](std::size_t warp) const { return warp < size() ? words_[warp] : 0; }

  Word& operator[](std::size_t warp) { return up_to(warp + 1)[warp]; }

  /// All words from here on are zero.
  std::size_t size() const { return words_.size(); }
  const Word* data() const { return words_.data(); }

  /// The words, of which at least `end` may be changed.
  Word* up_to(std::size_t end) {
    if (end > size()) {
      grow(end);
    }
    return words_.data();
  }

  void add(const WarpWords& other) {
    combine(up_to(other.size()), other.data(), other.size(),
            [](Word own, Word added) { return own | added; });
  }

  void remove(const WarpWords& other) {
    combine(words_.data(), other.data(), std::min(size(), other.size()),
            [](Word own, Word removed) { return own & ~removed; });
  }

  bool is_zero(std::size_t first = 0) const {
    Word any = 0;
    for (; first < size() && any == 0; first += unit) {
      for (std::size_t warp = 0; warp < unit; ++warp) {
        any |= words_[first + warp];
      }
    }
    return any == 0;
  }

  bool operator==(const WarpWords& other) const {
    const std::size_t common = std::min(size(), other.size());
    return std::equal(data(), data() + common, other.data()) && is_zero(common) &&
           other.is_zero(common);
  }

 private:
  /// The size is a multiple of this, so that loops are whole vectors.
  static constexpr std::size_t unit = 32;

  template <class Join>
  static void combine(Word* own, const Word* other, std::size_t size, const Join& join) {
    for (std::size_t first = 0; first < size; first += unit) {
#pragma omp simd
      for (std::size_t warp = 0; warp < unit; ++warp) {
        own[first + warp] = join(own[first + warp], other[first + warp]);
      }
    }
  }

  [[gnu::noinline]] void grow(std::size_t end) { words_.resize(round_up(end, unit)); }

  boost::container::small_vector<Word, wide_batch_lanes / warp_size> words_;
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
    std::fill_n(warps.up_to(first + count) + first, count, ~Word{0});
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
    warps.add(other.warps);
    return *this;
  }

  LaneSet& operator-=(const LaneSet& other) {
    warps.remove(other.warps);
    return *this;
  }

  bool operator==(const LaneSet&) const = default;

  friend LaneSet operator-(LaneSet left, const LaneSet& right) {
    left -= right;
    return left;
  }
};

/// The part of a set that lies in some warps, without a copy.
struct LaneView {
  std::size_t first_warp = 0;
  std::span<const Word> words;

  Word operator[](std::size_t warp) const {
    return warp - first_warp < words.size() ? words[warp - first_warp] : 0;
  }
  bool contains(Lane lane) const {
    return ((*this)[lane / warp_size] >> lane % warp_size & 1) != 0;
  }

  bool is_within(const LaneView& other) const {
    Word outside = 0;
    for_each_warp([&](std::size_t warp, Word bits) { outside |= bits & ~other[warp]; });
    return outside == 0;
  }

  /// Calls `visit(warp, bits)` for each warp that has a lane.
  template <class Visit>
  void for_each_warp(const Visit& visit) const {
    for (std::size_t warp = first_warp; const Word bits : words) {
      if (bits != 0) {
        visit(warp, bits);
      }
      ++warp;
    }
  }

  /// `visit` may take the lane that it is given from the set.
  template <class Visit>
  void for_each(const Visit& visit) const {
    for_each_warp([&](std::size_t warp, Word bits) {
      for_each_bit(bits, [&](std::size_t bit) { visit(warp * warp_size + bit); });
    });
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

  /// The part of any set that lies in these warps.
  LaneView view_of(const LaneSet& other) const {
    const std::size_t end = std::min(end_warp, other.warps.size());
    const std::size_t first = std::min(first_warp, end);
    return {first, {other.warps.data() + first, end - first}};
  }

  LaneView view() const { return view_of(set); }

  template <class Visit>
  void for_each_warp(const Visit& visit) const {
    view().for_each_warp(visit);
  }

  template <class Visit>
  void for_each(const Visit& visit) const {
    view().for_each(visit);
  }
};

}  // namespace kerndiff::emulator
