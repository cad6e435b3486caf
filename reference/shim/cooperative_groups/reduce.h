#pragma once

#include "../cooperative_groups.h"

namespace cooperative_groups {

#define KERNDIFF_COMBINER(name, combination)   \
  template <class Value>                       \
  struct name {                                \
    Value operator()(Value a, Value b) const { \
      return combination;                      \
    }                                          \
  };

KERNDIFF_COMBINER(plus, (a + b))
KERNDIFF_COMBINER(less, (b < a ? b : a))
KERNDIFF_COMBINER(greater, (a < b ? b : a))
KERNDIFF_COMBINER(bit_and, (a & b))
KERNDIFF_COMBINER(bit_or, (a | b))
KERNDIFF_COMBINER(bit_xor, (a ^ b))

/// Folds the group's upper half onto its lower half until one value is left.
template <class Value, class Combine>
Value reduce(const coalesced_group& group, Value value, Combine combine) {
  for (unsigned distance = 16; distance > 0; distance /= 2) {
    const Value above = group.shfl_down(value, distance);
    if (group.thread_rank() + distance < group.size()) {
      value = combine(value, above);
    }
  }
  return group.shfl(value, 0);
}

}  // namespace cooperative_groups
