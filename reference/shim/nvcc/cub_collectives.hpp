#pragma once

// CUB's reductions and scans of a block or a warp. CUB promises no order of operations, so they
// give up on values for which that order could matter.

#include "../cuda/functional"
#include "cub_group.hpp"

namespace kerndiff {
namespace shim {

KERNDIFF_COMBINER(CubSum, Adds, (a + b))

template <class Value, int Threads>
class CubReduce : public CubGroup<Threads> {
 public:
  using CubGroup<Threads>::CubGroup;

  /// As documented, only the first thread gets the result.
  template <int Count, class Combine>
  Value Reduce(const Value (&values)[Count], Combine combine, int valid = Threads * Count) {
    const auto group = this->group();
    const Gathered<Items<Value, Count>> gathered(group, as_items(values));
    if (this->rank() != 0) {
      return values[0];
    }
    const unsigned count = clamp(valid, 1, Threads * Count);
    require_any_order(gathered[0].all, count, combine);
    return folded(gathered[0].all, count, combine);
  }

  template <class Combine>
  Value Reduce(Value value, Combine combine, int valid = Threads) {
    const Value values[] = {value};
    return Reduce(values, combine, valid);
  }

  template <int Count>
  Value Sum(const Value (&values)[Count]) {
    return Reduce(values, CubSum<>());
  }

  Value Sum(Value value, int valid = Threads) { return Reduce(value, CubSum<>(), valid); }
};

/// Each operation takes one value or an array from each thread, and may also give the total.
template <class Value, int Threads>
class CubScan : public CubGroup<Threads> {
 public:
  using CubGroup<Threads>::CubGroup;

  template <class In, class Out, class Combine, class... Total>
  void InclusiveScan(const In& values, Out& results, Combine combine, Total&... total) {
    scan(items_of(values), results, nullptr, combine, total...);
  }

  template <class In, class Out, class Combine, class... Total>
  void ExclusiveScan(const In& values, Out& results, Value initial, Combine combine,
                     Total&... total) {
    scan(items_of(values), results, &initial, combine, total...);
  }

  template <class In, class Out, class... Total>
  void InclusiveSum(const In& values, Out& results, Total&... total) {
    InclusiveScan(values, results, CubSum<>(), total...);
  }

  template <class In, class Out, class... Total>
  void ExclusiveSum(const In& values, Out& results, Total&... total) {
    ExclusiveScan(values, results, Value{}, CubSum<>(), total...);
  }

  Value Broadcast(Value value, unsigned rank) { return this->group().shfl(value, rank); }

 private:
  static Items<Value, 1> items_of(Value value) { return {{value}}; }

  template <int Count>
  static Items<Value, Count> items_of(const Value (&values)[Count]) {
    return as_items(values);
  }

  static Value* first_of(Value& value) { return &value; }

  template <int Count>
  static Value* first_of(Value (&values)[Count]) {
    return values;
  }

  /// It is exclusive if there is an initial value.
  template <int Count, class Out, class Combine>
  void scan(Items<Value, Count> own, Out& results, const Value* initial, Combine combine,
            Value& total) {
    const auto group = this->group();
    const Gathered<Items<Value, Count>> gathered(group, own);
    const Value* const all = gathered[0].all;
    if (this->rank() == 0) {
      Value operands[Threads * Count + 1];
      __builtin_memcpy(static_cast<void*>(operands), all, sizeof(Value) * Threads * Count);
      operands[Threads * Count] = initial != nullptr ? *initial : all[0];
      require_any_order(operands, Threads * Count + (initial != nullptr ? 1 : 0), combine);
    }
    for (int index = 0; index < Count; ++index) {
      const int place = this->rank() * Count + index;
      Value& result = first_of(results)[index];
      if (initial == nullptr) {
        result = folded(all, place + 1, combine);
      } else {
        result = place == 0 ? *initial : combine(*initial, folded(all, place, combine));
      }
    }
    total = folded(all, Threads * Count, combine);
  }

  template <int Count, class Out, class Combine>
  void scan(Items<Value, Count> own, Out& results, const Value* initial, Combine combine) {
    Value total;
    scan(own, results, initial, combine, total);
  }
};

}  // namespace shim
}  // namespace kerndiff

namespace cub {

using Sum = kerndiff::shim::CubSum<>;
using Min = cuda::minimum<>;
using Max = cuda::maximum<>;

enum BlockReduceAlgorithm {
  BLOCK_REDUCE_RAKING_COMMUTATIVE_ONLY,
  BLOCK_REDUCE_RAKING,
  BLOCK_REDUCE_WARP_REDUCTIONS
};

enum BlockScanAlgorithm { BLOCK_SCAN_RAKING, BLOCK_SCAN_RAKING_MEMOIZE, BLOCK_SCAN_WARP_SCANS };

template <class Value, int X, BlockReduceAlgorithm = BLOCK_REDUCE_WARP_REDUCTIONS, int Y = 1,
          int Z = 1>
struct BlockReduce : kerndiff::shim::CubReduce<Value, X * Y * Z> {
  using kerndiff::shim::CubReduce<Value, X * Y * Z>::CubReduce;
};

template <class Value, int X, BlockScanAlgorithm = BLOCK_SCAN_RAKING, int Y = 1, int Z = 1>
struct BlockScan : kerndiff::shim::CubScan<Value, X * Y * Z> {
  using kerndiff::shim::CubScan<Value, X * Y * Z>::CubScan;
};

#define KERNDIFF_CUB_WARP(name, Base)                                                           \
  template <class Value, int Threads = 32>                                                      \
  struct name : kerndiff::shim::Base<Value, Threads> {                                          \
    static_assert((Threads & (Threads - 1)) == 0, "the host has only warps of a power of two"); \
    using kerndiff::shim::Base<Value, Threads>::Base;                                           \
  };

KERNDIFF_CUB_WARP(WarpReduce, CubReduce)
KERNDIFF_CUB_WARP(WarpScan, CubScan)

}  // namespace cub
