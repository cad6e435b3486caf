#pragma once

#include "reduce.h"

namespace cooperative_groups {

template <class Value, class Combine = plus<Value>>
Value exclusive_scan(const coalesced_group& group, Value value, Combine combine = {}) {
  const Value below = group.shfl_up(inclusive_scan(group, value, combine), 1);
  return group.thread_rank() == 0 ? Value{} : below;
}

template <class Value, class Combine = plus<Value>>
Value inclusive_scan(const wide_group& group, Value value, Combine combine = {}) {
  const kerndiff::shim::Gathered<Value> all(group, value);
  if (group.thread_rank() == 0) {
    kerndiff::shim::require_any_order(&all[0], group.size(), combine);
  }
  return kerndiff::shim::folded(&all[0], group.thread_rank() + 1, combine);
}

template <class Value, class Combine = plus<Value>>
Value exclusive_scan(const wide_group& group, Value value, Combine combine = {}) {
  const Value below = group.shfl(inclusive_scan(group, value, combine), group.thread_rank() - 1);
  return group.thread_rank() == 0 ? Value{} : below;
}

}  // namespace cooperative_groups
