#pragma once

#include "../cooperative_groups.h"

namespace kerndiff {
namespace shim {

/// A thread's share of what a group works on.
template <class Value, int Count>
struct Items {
  Value all[Count];
};

template <class Value, int Count>
const Items<Value, Count>& as_items(const Value (&values)[Count]) {
  return reinterpret_cast<const Items<Value, Count>&>(values);
}

/// The base of CUB's classes for a block or a logical warp. They need no storage of the caller's.
template <int Threads>
class CubGroup {
 public:
  struct TempStorage {};

  CubGroup() = default;
  explicit CubGroup(TempStorage& /*storage*/) {}

 protected:
  static cooperative_groups::thread_block_tile<Threads> group() {
    return cooperative_groups::tiled_partition<Threads>(cooperative_groups::this_thread_block());
  }

  static int rank() { return static_cast<int>(group().thread_rank()); }
};

}  // namespace shim
}  // namespace kerndiff
