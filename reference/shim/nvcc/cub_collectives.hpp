#pragma once

// CUB's reductions and scans of a block or a warp. They take only integers: CUB does not promise an
// order of operations, so no sum of floats here could stand for its own.

#include "../cooperative_groups/scan.h"

namespace kerndiff {
namespace shim {

template <class Value>
struct CubOperand {
  static_assert(is_integer<Value>(), "the host build has CUB's collectives only for integers");
  using Plus = cooperative_groups::plus<Value>;
};

/// Each thread of a block leaves a value, and may then combine those of the first threads.
template <class Value, int Threads>
class CubBlock : protected CubOperand<Value> {
 public:
  struct TempStorage {
    Value values[Threads];
  };

  explicit CubBlock(TempStorage& storage) : values_(storage.values) {}

 protected:
  static int rank() { return static_cast<int>(cooperative_groups::thread_block().thread_rank()); }

  void share(Value value) {
    values_[rank()] = value;
    __syncthreads();
  }

  template <class Combine>
  Value combined(int count, Combine combine) const {
    Value result = values_[0];
    for (int index = 1; index < count && index < Threads; ++index) {
      result = combine(result, values_[index]);
    }
    return result;
  }

 private:
  Value* values_;
};

template <class Value, int Threads>
class CubWarp : protected CubOperand<Value> {
 public:
  static_assert((Threads & (Threads - 1)) == 0, "the host build has only warps of a power of two");

  struct TempStorage {};

  explicit CubWarp(TempStorage& /*storage*/) {}

 protected:
  static cooperative_groups::coalesced_group tile() {
    return {cooperative_groups::this_thread_block(), Threads};
  }
};

}  // namespace shim
}  // namespace kerndiff

namespace cub {

enum BlockReduceAlgorithm {
  BLOCK_REDUCE_RAKING_COMMUTATIVE_ONLY,
  BLOCK_REDUCE_RAKING,
  BLOCK_REDUCE_WARP_REDUCTIONS
};

enum BlockScanAlgorithm { BLOCK_SCAN_RAKING, BLOCK_SCAN_RAKING_MEMOIZE, BLOCK_SCAN_WARP_SCANS };

/// As documented, only the first thread gets the result of a reduction.
template <class Value, int X, BlockReduceAlgorithm = BLOCK_REDUCE_WARP_REDUCTIONS, int Y = 1,
          int Z = 1>
struct BlockReduce : kerndiff::shim::CubBlock<Value, X * Y * Z> {
  using kerndiff::shim::CubBlock<Value, X * Y * Z>::CubBlock;

  template <class Combine>
  Value Reduce(Value value, Combine combine, int valid = X * Y * Z) {
    this->share(value);
    return this->rank() == 0 ? this->combined(valid, combine) : value;
  }

  template <int Count, class Combine>
  Value Reduce(Value (&values)[Count], Combine combine) {
    Value own = values[0];
    for (int index = 1; index < Count; ++index) {
      own = combine(own, values[index]);
    }
    return Reduce(own, combine);
  }

  Value Sum(Value value, int valid = X * Y * Z) {
    return Reduce(value, typename BlockReduce::Plus(), valid);
  }

  template <int Count>
  Value Sum(Value (&values)[Count]) {
    return Reduce(values, typename BlockReduce::Plus());
  }
};

template <class Value, int X, BlockScanAlgorithm = BLOCK_SCAN_RAKING, int Y = 1, int Z = 1>
struct BlockScan : kerndiff::shim::CubBlock<Value, X * Y * Z> {
  using kerndiff::shim::CubBlock<Value, X * Y * Z>::CubBlock;

  template <class Combine>
  void InclusiveScan(Value value, Value& result, Combine combine) {
    this->share(value);
    result = this->combined(this->rank() + 1, combine);
  }

  void InclusiveSum(Value value, Value& result) {
    InclusiveScan(value, result, typename BlockScan::Plus());
  }

  void InclusiveSum(Value value, Value& result, Value& total) {
    InclusiveSum(value, result);
    total = this->combined(X * Y * Z, typename BlockScan::Plus());
  }

  void ExclusiveSum(Value value, Value& result) {
    InclusiveSum(value, result);
    result -= value;
  }

  void ExclusiveSum(Value value, Value& result, Value& total) {
    InclusiveSum(value, result, total);
    result -= value;
  }
};

template <class Value, int Threads = 32>
struct WarpReduce : kerndiff::shim::CubWarp<Value, Threads> {
  using kerndiff::shim::CubWarp<Value, Threads>::CubWarp;

  /// A scan keeps the operands in order, so `combine` need not commute.
  template <class Combine>
  Value Reduce(Value value, Combine combine, int valid = Threads) {
    const auto tile = this->tile();
    const auto in_order = [&](Value own, Value below) -> Value { return combine(below, own); };
    return tile.shfl(cooperative_groups::inclusive_scan(tile, value, in_order),
                     kerndiff::shim::clamp(valid, 1, Threads) - 1);
  }

  Value Sum(Value value, int valid = Threads) {
    return Reduce(value, typename WarpReduce::Plus(), valid);
  }
};

template <class Value, int Threads = 32>
struct WarpScan : kerndiff::shim::CubWarp<Value, Threads> {
  using kerndiff::shim::CubWarp<Value, Threads>::CubWarp;

  void InclusiveSum(Value value, Value& result) {
    result = cooperative_groups::inclusive_scan(this->tile(), value);
  }

  void ExclusiveSum(Value value, Value& result) {
    result = cooperative_groups::exclusive_scan(this->tile(), value);
  }
};

}  // namespace cub
