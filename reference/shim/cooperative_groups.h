#pragma once

// Groups within a block. Tiles are at most a warp wide, and a grid can only be counted.

#include "integers.hpp"
#include "threads.hpp"

namespace cooperative_groups {

/// A whole block, or some lanes of one warp.
class thread_group {
 public:
  void sync() const {
    if (is_block()) {
      __syncthreads();
    } else {
      __syncwarp(lanes_);
    }
  }

  unsigned num_threads() const {
    return is_block() ? blockDim.x * blockDim.y * blockDim.z : __popc(lanes_);
  }

  unsigned size() const { return num_threads(); }

  unsigned thread_rank() const {
    return is_block() ? (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x
                      : rank_of(kerndiff::runtime::lane());
  }

 protected:
  /// No lanes stand for the block.
  explicit thread_group(unsigned lanes = 0) : lanes_(lanes) {}

  unsigned lanes() const { return lanes_; }
  unsigned rank_of(unsigned lane) const { return __popc(lanes_ & ((1U << lane) - 1)); }

  /// The lanes of the tile that this thread is in, when the group is cut into tiles of that size.
  static unsigned tile_of(const thread_group& group, unsigned tile_size) {
    const unsigned first = group.thread_rank() / tile_size * tile_size;
    const unsigned warp_start = group.is_block() ? first / 32 * 32 : 0;
    unsigned tile = 0;
    for (unsigned rank = first; rank < min(first + tile_size, group.size()); ++rank) {
      tile |= 1U << (group.is_block() ? rank - warp_start : group.lane_of(rank));
    }
    return tile;
  }

  /// Past every lane if there is no such rank.
  unsigned lane_of(unsigned rank) const {
    return rank < 32 ? __fns(lanes_, 0, static_cast<int>(rank) + 1) : ~0U;
  }

 private:
  bool is_block() const { return lanes_ == 0; }

  unsigned lanes_;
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

template <unsigned Size, class Parent = void>
class thread_block_tile : public coalesced_group {
 public:
  static_assert(Size <= 32, "the host build has no tiles wider than a warp");

  explicit thread_block_tile(const thread_group& parent) : coalesced_group(parent, Size) {}

  template <class OtherParent>
  thread_block_tile(const thread_block_tile<Size, OtherParent>& other) : coalesced_group(other) {}

  static constexpr unsigned num_threads() { return Size; }
  static constexpr unsigned size() { return Size; }
};

class grid_group {
 public:
  static unsigned long long num_blocks() { return 1ULL * gridDim.x * gridDim.y * gridDim.z; }
  static unsigned long long num_threads() { return num_blocks() * thread_block().size(); }
  static unsigned long long size() { return num_threads(); }

  static unsigned long long block_rank() {
    return (1ULL * blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;
  }

  static unsigned long long thread_rank() {
    return block_rank() * thread_block().size() + thread_block().thread_rank();
  }
};

inline thread_block this_thread_block() {
  return thread_block();
}

inline grid_group this_grid() {
  return {};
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

template <class Label>
coalesced_group labeled_partition(const coalesced_group& group, Label label) {
  return coalesced_group(__match_any_sync(group.lanes(), label));
}

inline coalesced_group binary_partition(const coalesced_group& group, bool side) {
  return labeled_partition(group, side);
}

inline void sync(const thread_group& group) {
  group.sync();
}

}  // namespace cooperative_groups
