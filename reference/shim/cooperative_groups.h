#pragma once

// Groups within a block.

#include "collectives.hpp"
#include "groups_of_blocks.hpp"
#include "integers.hpp"
#include "threads.hpp"

namespace cooperative_groups {

/// A whole block, some of its warps, or some lanes of one warp.
class thread_group {
 public:
  void sync() const {
    if (!spans_warps()) {
      __syncwarp(lanes_);
    } else if (width_ == 0) {
      __syncthreads();
    } else {
      kerndiff::runtime::meet(~0U >> (32 - (width_ + 31) / 32)
                                         << (rank_in_block() - thread_rank()) / 32);
    }
  }

  unsigned num_threads() const {
    if (!spans_warps()) {
      return __popc(lanes_);
    }
    return width_ == 0 ? blockDim.x * blockDim.y * blockDim.z : width_;
  }

  unsigned size() const { return num_threads(); }

  unsigned thread_rank() const {
    return spans_warps() ? rank_in_block() % size() : rank_of(kerndiff::runtime::lane());
  }

 protected:
  /// No lanes stand for `width` threads in a row, and without a width too for the block.
  explicit thread_group(unsigned lanes = 0, unsigned width = 0) : lanes_(lanes), width_(width) {}

  static unsigned rank_in_block() {
    return (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
  }

  unsigned lanes() const { return lanes_; }
  unsigned rank_of(unsigned lane) const { return __popc(lanes_ & ((1U << lane) - 1)); }

  /// The lanes of the tile that this thread is in, when the group is cut into tiles of that size.
  static unsigned tile_of(const thread_group& group, unsigned tile_size) {
    const unsigned first = group.thread_rank() / tile_size * tile_size;
    const unsigned end = min(first + tile_size, group.size());
    if (group.spans_warps()) {
      return ~0U >> (32 - (end - first)) << first % 32;
    }
    unsigned tile = 0;
    for (unsigned rank = first; rank < end; ++rank) {
      tile |= 1U << group.lane_of(rank);
    }
    return tile;
  }

  /// Past every lane if there is no such rank.
  unsigned lane_of(unsigned rank) const {
    if (lanes_ == ~0U) {
      return rank;
    }
    return rank < 32 ? __fns(lanes_, 0, static_cast<int>(rank) + 1) : ~0U;
  }

 private:
  bool spans_warps() const { return lanes_ == 0; }

  unsigned lanes_;
  unsigned width_;
};

class thread_block : public thread_group {
 public:
  static dim3 group_index() { return blockIdx; }
  static dim3 thread_index() { return threadIdx; }
  static dim3 dim_threads() { return blockDim; }
  static dim3 group_dim() { return blockDim; }
};

class coalesced_group : public thread_group {
 public:
  explicit coalesced_group(unsigned members) : thread_group(members) {}

  coalesced_group(const thread_group& parent, unsigned tile_size)
      : thread_group(tile_of(parent, tile_size)),
        meta_rank_(parent.thread_rank() / tile_size),
        meta_size_((parent.size() + tile_size - 1) / tile_size) {}

  unsigned meta_group_rank() const { return meta_rank_; }
  unsigned meta_group_size() const { return meta_size_; }

  template <class Value>
  Value shfl(Value value, unsigned rank) const {
    return from_rank(value, rank % size());
  }

  template <class Value>
  Value shfl_up(Value value, unsigned distance) const {
    return from_rank(value, thread_rank() - distance);
  }

  template <class Value>
  Value shfl_down(Value value, unsigned distance) const {
    return from_rank(value, thread_rank() + distance);
  }

  template <class Value>
  Value shfl_xor(Value value, unsigned flipped) const {
    return from_rank(value, thread_rank() ^ flipped);
  }

  int any(int vote) const { return __any_sync(lanes(), vote); }
  int all(int vote) const { return __all_sync(lanes(), vote); }
  unsigned ballot(int vote) const { return ranks_of(__ballot_sync(lanes(), vote)); }

  template <class Value>
  unsigned match_any(Value value) const {
    return ranks_of(__match_any_sync(lanes(), value));
  }

  template <class Value>
  unsigned match_all(Value value, int& all_alike) const {
    return ranks_of(__match_all_sync(lanes(), value, &all_alike));
  }

  template <class Label>
  friend coalesced_group labeled_partition(const coalesced_group& group, Label label);
  friend coalesced_group binary_partition(const coalesced_group& group, bool side);

 private:
  /// Moves a value of any size, a word at a time.
  template <class Value>
  Value from_rank(Value value, unsigned rank) const {
    struct Words {
      unsigned long long all[(sizeof(Value) + 7) / 8];
    };
    auto words = kerndiff::shim::bits_as<Words>(value);
    for (unsigned long long& word : words.all) {
      word = kerndiff::shim::shuffle(lanes(), word, lane_of(rank));
    }
    __builtin_memcpy(static_cast<void*>(&value), &words, sizeof(Value));
    return value;
  }

  unsigned ranks_of(unsigned some_lanes) const {
    unsigned ranks = 0;
    for (unsigned lane = 0; lane < 32; ++lane) {
      ranks |= (some_lanes >> lane & 1) << rank_of(lane);
    }
    return ranks;
  }

  unsigned meta_rank_ = 0;
  unsigned meta_size_ = 1;
};

/// Threads in a row, from the start of a warp.
class wide_group : public thread_group {
 public:
  wide_group(const thread_group& parent, unsigned width)
      : thread_group(0, width),
        meta_rank_(parent.thread_rank() / width),
        meta_size_((parent.size() + width - 1) / width) {}

  unsigned meta_group_rank() const { return meta_rank_; }
  unsigned meta_group_size() const { return meta_size_; }

  template <class Value>
  Value shfl(Value value, unsigned rank) const {
    return kerndiff::shim::Gathered<Value>(*this, value)[rank % size()];
  }

  int any(int vote) const {
    const kerndiff::shim::Gathered<int> votes(*this, vote);
    unsigned rank = 0;
    while (rank < size() && votes[rank] == 0) {
      ++rank;
    }
    return rank < size();
  }

  int all(int vote) const { return any(vote == 0) == 0; }

 private:
  unsigned meta_rank_;
  unsigned meta_size_;
};

template <bool IsWide>
struct tile_base : kerndiff::shim::Identity<coalesced_group> {};

template <>
struct tile_base<true> : kerndiff::shim::Identity<wide_group> {};

template <unsigned Size, class Parent = void>
class thread_block_tile : public tile_base<(Size > 32)>::Result {
  using Base = typename tile_base<(Size > 32)>::Result;

 public:
  explicit thread_block_tile(const thread_group& parent) : Base(parent, Size) {}

  template <class OtherParent>
  thread_block_tile(const thread_block_tile<Size, OtherParent>& other) : Base(other) {}

  static constexpr unsigned num_threads() { return Size; }
  static constexpr unsigned size() { return Size; }
};

template <unsigned Threads = 1024>
struct block_tile_memory {};

inline thread_block this_thread_block() {
  return thread_block();
}

template <unsigned Threads>
thread_block this_thread_block(block_tile_memory<Threads>& /*scratch*/) {
  return thread_block();
}

inline coalesced_group coalesced_threads(int line = __builtin_LINE()) {
  return coalesced_group(__activemask(line));
}

template <unsigned Size>
thread_block_tile<Size> tiled_partition(const thread_group& parent) {
  return thread_block_tile<Size>(parent);
}

inline coalesced_group tiled_partition(const thread_group& parent, unsigned tile_size) {
  return {parent, tile_size};
}

inline thread_block_tile<1> this_thread() {
  return tiled_partition<1>(this_thread_block());
}

/// The parts are ranked by their lowest lanes.
template <class Label>
coalesced_group labeled_partition(const coalesced_group& group, Label label) {
  coalesced_group part(__match_any_sync(group.lanes(), label));
  const unsigned leaders = __ballot_sync(group.lanes(), part.thread_rank() == 0);
  part.meta_rank_ = __popc(leaders & ((1U << part.lane_of(0)) - 1));
  part.meta_size_ = __popc(leaders);
  return part;
}

inline coalesced_group binary_partition(const coalesced_group& group, bool side) {
  coalesced_group part = labeled_partition<int>(group, side);
  part.meta_rank_ = side && part.meta_size_ == 2 ? 1 : 0;
  return part;
}

inline coalesced_group labeled_partition(const coalesced_group& group, bool side) {
  return binary_partition(group, side);
}

template <class Group>
void sync(const Group& group) {
  group.sync();
}

template <class Group>
auto thread_rank(const Group& group) -> decltype(group.thread_rank()) {
  return group.thread_rank();
}

template <class Group>
auto group_size(const Group& group) -> decltype(group.size()) {
  return group.size();
}

}  // namespace cooperative_groups
