#pragma once

// CUB's loads, stores and sorts of a block.

#include "cub_group.hpp"

namespace cub {

enum BlockLoadAlgorithm {
  BLOCK_LOAD_DIRECT,
  BLOCK_LOAD_STRIPED,
  BLOCK_LOAD_VECTORIZE,
  BLOCK_LOAD_TRANSPOSE,
  BLOCK_LOAD_WARP_TRANSPOSE,
  BLOCK_LOAD_WARP_TRANSPOSE_TIMESLICED
};

enum BlockStoreAlgorithm {
  BLOCK_STORE_DIRECT,
  BLOCK_STORE_STRIPED,
  BLOCK_STORE_VECTORIZE,
  BLOCK_STORE_TRANSPOSE,
  BLOCK_STORE_WARP_TRANSPOSE,
  BLOCK_STORE_WARP_TRANSPOSE_TIMESLICED
};

struct NullType {};

}  // namespace cub

namespace kerndiff {
namespace shim {

/// Where a thread's item lies among those of its block.
template <int Threads, int Count>
int place_of_item(int rank, int index, bool is_striped) {
  return is_striped ? index * Threads + rank : rank * Count + index;
}

/// The unsigned number by which a radix sort orders a key. It takes both zeros for one.
template <class Key>
unsigned long long radix_of(Key key, int begin_bit, int end_bit) {
  static_assert(is_number<Key>(), "the host build sorts only integers, floats and doubles");
  const unsigned long long top = 1ULL << (8 * sizeof(Key) - 1);
  auto bits = bits_as<unsigned long long>(key == 0 ? Key{} : key);
  if (!is_integer<Key>() && (bits & top) != 0) {
    bits = ~bits;
  } else if (static_cast<Key>(-1) < Key{}) {
    bits ^= top;
  }
  return end_bit <= begin_bit ? 0 : bits << (64 - end_bit) >> (64 - end_bit + begin_bit);
}

}  // namespace shim
}  // namespace kerndiff

namespace cub {

template <class Value, int X, int Count, BlockLoadAlgorithm Algorithm = BLOCK_LOAD_DIRECT,
          int Y = 1, int Z = 1>
struct BlockLoad : kerndiff::shim::CubGroup<X * Y * Z> {
  using kerndiff::shim::CubGroup<X * Y * Z>::CubGroup;

  template <class Iterator>
  void Load(Iterator from, Value (&items)[Count], int valid = X * Y * Z * Count) {
    for (int index = 0; index < Count; ++index) {
      const int place = kerndiff::shim::place_of_item<X * Y * Z, Count>(
          this->rank(), index, Algorithm == BLOCK_LOAD_STRIPED);
      if (place < valid) {
        items[index] = from[place];
      }
    }
    if (Algorithm >= BLOCK_LOAD_TRANSPOSE) {
      this->group().sync();
    }
  }

  template <class Iterator>
  void Load(Iterator from, Value (&items)[Count], int valid, Value filler) {
    for (Value& item : items) {
      item = filler;
    }
    Load(from, items, valid);
  }
};

template <class Value, int X, int Count, BlockStoreAlgorithm Algorithm = BLOCK_STORE_DIRECT,
          int Y = 1, int Z = 1>
struct BlockStore : kerndiff::shim::CubGroup<X * Y * Z> {
  using kerndiff::shim::CubGroup<X * Y * Z>::CubGroup;

  template <class Iterator>
  void Store(Iterator to, const Value (&items)[Count], int valid = X * Y * Z * Count) {
    if (Algorithm >= BLOCK_STORE_TRANSPOSE) {
      this->group().sync();
    }
    for (int index = 0; index < Count; ++index) {
      const int place = kerndiff::shim::place_of_item<X * Y * Z, Count>(
          this->rank(), index, Algorithm == BLOCK_STORE_STRIPED);
      if (place < valid) {
        to[place] = items[index];
      }
    }
  }
};

#define KERNDIFF_CUB_SORT(name, is_descending, is_striped)                         \
  void name(Key(&keys)[Count], Value(&values)[Count], int begin_bit = 0,           \
            int end_bit = 8 * sizeof(Key)) {                                       \
    sort(keys, values, begin_bit, end_bit, is_descending, is_striped);             \
  }                                                                                \
  void name(Key(&keys)[Count], int begin_bit = 0, int end_bit = 8 * sizeof(Key)) { \
    Value values[Count] = {};                                                      \
    name(keys, values, begin_bit, end_bit);                                        \
  }

/// The sort is stable.
template <class Key, int Threads, int Count, class Value = NullType, int RadixBits = 4>
class BlockRadixSort : public kerndiff::shim::CubGroup<Threads> {
 public:
  using kerndiff::shim::CubGroup<Threads>::CubGroup;

  KERNDIFF_CUB_SORT(Sort, false, false)
  KERNDIFF_CUB_SORT(SortDescending, true, false)
  KERNDIFF_CUB_SORT(SortBlockedToStriped, false, true)
  KERNDIFF_CUB_SORT(SortDescendingBlockedToStriped, true, true)

 private:
  struct Entry {
    /// First the radix, and then the place in the sorted order.
    unsigned long long order;
    Key key;
    Value value;
  };

  using Entries = kerndiff::shim::Items<Entry, Count>;

  Entries with_places(Entries own) {
    const auto group = this->group();
    const kerndiff::shim::Gathered<Entries> gathered(group, own);
    const Entry* const all = gathered[0].all;
    for (int index = 0; index < Count; ++index) {
      const int from = this->rank() * Count + index;
      own.all[index].order = 0;
      for (int other = 0; other < Threads * Count; ++other) {
        own.all[index].order += all[other].order < all[from].order ||
                                (all[other].order == all[from].order && other < from);
      }
    }
    return own;
  }

  void sort(Key (&keys)[Count], Value (&values)[Count], int begin_bit, int end_bit,
            bool is_descending, bool is_striped) {
    Entries own;
    for (int index = 0; index < Count; ++index) {
      const unsigned long long radix = kerndiff::shim::radix_of(keys[index], begin_bit, end_bit);
      own.all[index] = {is_descending ? ~radix : radix, keys[index], values[index]};
    }
    const auto group = this->group();
    const kerndiff::shim::Gathered<Entries> gathered(group, with_places(own));
    const Entry* const all = gathered[0].all;
    for (int other = 0; other < Threads * Count; ++other) {
      const int place = static_cast<int>(all[other].order);
      if ((is_striped ? place % Threads : place / Count) == this->rank()) {
        const int index = is_striped ? place / Threads : place % Count;
        keys[index] = all[other].key;
        values[index] = all[other].value;
      }
    }
  }
};

}  // namespace cub
