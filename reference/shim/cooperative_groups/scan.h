#pragma once

#include "reduce.h"

namespace cooperative_groups {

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

template <class Value, class Combine = plus<Value>>
Value exclusive_scan(const coalesced_group& group, Value value, Combine combine = {}) {
  const Value below = group.shfl_up(inclusive_scan(group, value, combine), 1);
  return group.thread_rank() == 0 ? Value{} : below;
}

}  // namespace cooperative_groups
