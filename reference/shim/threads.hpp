#pragma once

// A thread's place in the launch, barriers, and the operations of a warp.

#include "traits.hpp"
#include "vectors.hpp"

// The worker sets these whenever it switches threads, so each thread sees constants.
#pragma GCC visibility push(default)
extern const uint3 threadIdx __asm__("kerndiff_thread_index");
extern const uint3 blockIdx __asm__("kerndiff_block_index");
extern const dim3 blockDim __asm__("kerndiff_block_size");
extern const dim3 gridDim __asm__("kerndiff_grid_size");
#pragma GCC visibility pop

constexpr int warpSize = 32;

namespace kerndiff {
namespace shim {

/// Numbers narrower than an int are shuffled as one; a half stays a half.
template <class Value, bool = is_number<Value>()>
struct Promoted : Identity<Value> {};

template <class Value>
struct Promoted<Value, true> : Identity<decltype(+Value{})> {};

template <class Value>
using Shuffled = typename Promoted<Value>::Result;

inline bool has_lane(unsigned lanes, unsigned lane) {
  return lane < 32 && (lanes >> lane & 1) != 0;
}

/// The value that lane `source` brings, or the caller's own if that lane takes no part.
template <class Value>
Value shuffle(unsigned mask, Value value, unsigned source) {
  static_assert(sizeof(Value) <= 8, "a shuffle moves at most 8 bytes");
  const auto& all = runtime::exchange(mask, bits_as<unsigned long long>(value));
  return has_lane(all.lanes, source) ? bits_as<Value>(all.values[source]) : value;
}

// A shuffle's source lane. `width` cuts the warp into segments, and only five bits of a distance
// count.

inline unsigned segment_start(int width) {
  return runtime::lane() & -width;
}

inline unsigned lane_at(unsigned index, int width) {
  return segment_start(width) | (index & (width - 1));
}

inline unsigned lane_below(unsigned distance, int width) {
  const unsigned own = runtime::lane();
  return own >= segment_start(width) + distance % 32 ? own - distance % 32 : own;
}

inline unsigned lane_above(unsigned distance, int width) {
  const unsigned own = runtime::lane();
  return own + distance % 32 < segment_start(width) + width ? own + distance % 32 : own;
}

/// It may reach into an earlier segment, but not into a later one.
inline unsigned lane_across(unsigned flipped, int width) {
  const unsigned own = runtime::lane();
  return (own ^ flipped % 32) < segment_start(width) + width ? own ^ flipped % 32 : own;
}

inline unsigned lanes_with(const runtime::Exchange& all, unsigned long long value) {
  unsigned lanes = 0;
  for (unsigned lane = 0; lane < 32; ++lane) {
    lanes |= has_lane(all.lanes, lane) && all.values[lane] == value ? 1U << lane : 0;
  }
  return lanes;
}

template <class Value>
Value reduce(unsigned mask, Value value, Value (*combine)(Value, Value)) {
  const auto& all = runtime::exchange(mask, bits_as<unsigned long long>(value));
  for (unsigned lane = 0; lane < 32; ++lane) {
    if (has_lane(all.lanes, lane) && lane != runtime::lane()) {
      value = combine(value, bits_as<Value>(all.values[lane]));
    }
  }
  return value;
}

}  // namespace shim
}  // namespace kerndiff

inline void __syncthreads() {
  kerndiff::runtime::barrier(false);
}

inline int __syncthreads_count(int vote) {
  return kerndiff::runtime::barrier(vote != 0).votes;
}

inline int __syncthreads_and(int vote) {
  const auto tally = kerndiff::runtime::barrier(vote != 0);
  return tally.votes == tally.threads;
}

inline int __syncthreads_or(int vote) {
  return __syncthreads_count(vote) != 0;
}

inline void __syncwarp(unsigned mask = ~0U) {
  kerndiff::runtime::exchange(mask, 0);
}

inline unsigned __activemask(int line = __builtin_LINE()) {
  return kerndiff::runtime::converge(line);
}

inline unsigned __ballot_sync(unsigned mask, int vote) {
  return kerndiff::shim::lanes_with(kerndiff::runtime::exchange(mask, vote != 0), 1);
}

inline int __any_sync(unsigned mask, int vote) {
  return __ballot_sync(mask, vote) != 0;
}

inline int __all_sync(unsigned mask, int vote) {
  return __ballot_sync(mask, vote == 0) == 0;
}

template <class Value>
unsigned __match_any_sync(unsigned mask, Value value) {
  const auto bits = kerndiff::shim::bits_as<unsigned long long>(value);
  return kerndiff::shim::lanes_with(kerndiff::runtime::exchange(mask, bits), bits);
}

template <class Value>
unsigned __match_all_sync(unsigned mask, Value value, int* all_alike) {
  const auto bits = kerndiff::shim::bits_as<unsigned long long>(value);
  const auto& all = kerndiff::runtime::exchange(mask, bits);
  *all_alike = kerndiff::shim::lanes_with(all, bits) == all.lanes;
  return *all_alike != 0 ? all.lanes : 0;
}

inline int __uni_sync(unsigned mask, int vote) {
  int all_alike = 0;
  __match_all_sync(mask, vote != 0, &all_alike);
  return all_alike;
}

#define KERNDIFF_SHUFFLE(name, source_lane)                                       \
  template <class Value>                                                          \
  kerndiff::shim::Shuffled<Value> name(unsigned mask, Value value, unsigned lane, \
                                       int width = 32) {                          \
    return kerndiff::shim::shuffle<kerndiff::shim::Shuffled<Value>>(              \
        mask, value, kerndiff::shim::source_lane(lane, width));                   \
  }

KERNDIFF_SHUFFLE(__shfl_sync, lane_at)
KERNDIFF_SHUFFLE(__shfl_up_sync, lane_below)
KERNDIFF_SHUFFLE(__shfl_down_sync, lane_above)
KERNDIFF_SHUFFLE(__shfl_xor_sync, lane_across)

#define KERNDIFF_REDUCE(name, Value, combination)                                       \
  inline Value name(unsigned mask, Value value) {                                       \
    return kerndiff::shim::reduce<Value>(mask, value,                                   \
                                         [](Value a, Value b) { return combination; }); \
  }

KERNDIFF_REDUCE(__reduce_add_sync, int, (a + b))
KERNDIFF_REDUCE(__reduce_min_sync, int, (a < b ? a : b))
KERNDIFF_REDUCE(__reduce_max_sync, int, (a > b ? a : b))
KERNDIFF_REDUCE(__reduce_add_sync, unsigned, (a + b))
KERNDIFF_REDUCE(__reduce_min_sync, unsigned, (a < b ? a : b))
KERNDIFF_REDUCE(__reduce_max_sync, unsigned, (a > b ? a : b))
KERNDIFF_REDUCE(__reduce_and_sync, unsigned, (a & b))
KERNDIFF_REDUCE(__reduce_or_sync, unsigned, (a | b))
KERNDIFF_REDUCE(__reduce_xor_sync, unsigned, (a ^ b))
