#pragma once

// A warp's operands are combined in the order that NVIDIA's header has.

#include "../cooperative_groups.h"

namespace cooperative_groups {

KERNDIFF_COMBINER(plus, Adds, (a + b))
KERNDIFF_COMBINER(less, Picks, (b < a ? b : a))
KERNDIFF_COMBINER(greater, Picks, (a < b ? b : a))
KERNDIFF_COMBINER(bit_and, CombinesBits, (a & b))
KERNDIFF_COMBINER(bit_or, CombinesBits, (a | b))
KERNDIFF_COMBINER(bit_xor, CombinesBits, (a ^ b))

template <class Value, class Combine = plus<Value>>
Value inclusive_scan(const coalesced_group& group, Value value, Combine combine = {}) {
  for (unsigned distance = 1; distance < group.size(); distance *= 2) {
    const Value below = group.shfl_up(value, distance);
    if (group.thread_rank() >= distance) {
      value = combine(value, below);
    }
  }
  return value;
}

template <class Value, class Combine>
Value butterfly(const coalesced_group& group, unsigned lanes, Value value, Combine combine) {
  for (unsigned distance = lanes / 2; distance > 0; distance /= 2) {
    value = combine(value, group.shfl_xor(value, distance));
  }
  return value;
}

template <class Value, class Combine>
Value reduce(const coalesced_group& group, Value value, Combine combine) {
  return group.size() == 32 ? butterfly(group, 32, value, combine)
                            : group.shfl(inclusive_scan(group, value, combine), group.size() - 1);
}

/// A tile that is wider than a warp reduces each warp, and then their results.
template <unsigned Size, class Parent, class Value, class Combine>
Value reduce(const thread_block_tile<Size, Parent>& tile, Value value, Combine combine) {
  const coalesced_group warp(tile, min(Size, 32U));
  value = butterfly(warp, min(Size, 32U), value, combine);
  if (Size <= 32) {
    return value;
  }
  value = kerndiff::shim::Gathered<Value>(tile, value)[warp.thread_rank() * 32 % Size];
  return warp.shfl(butterfly(warp, Size / 32, value, combine), warp.meta_group_rank());
}

}  // namespace cooperative_groups
