#pragma once

// nvcuda::wmma for elements of 8 bits or more. Each card cuts a sum of floats in its own way, so
// the host vouches only for one that every card gives exactly.

#include "collectives.hpp"
#include "cuda_bf16.h"

namespace nvcuda {
namespace wmma {

struct matrix_a;
struct matrix_b;
struct accumulator;
struct row_major;
struct col_major;

namespace precision {
struct tf32;
}  // namespace precision

enum layout_t { mem_row_major, mem_col_major };

}  // namespace wmma
}  // namespace nvcuda

namespace kerndiff {
namespace shim {
namespace tiles {

namespace wmma = nvcuda::wmma;

template <class One, class Other>
struct Same {
  static constexpr bool value = false;
};

template <class One>
struct Same<One, One> {
  static constexpr bool value = true;
};

template <class Element>
struct Stored : Identity<Element> {};

template <>
struct Stored<wmma::precision::tf32> : Identity<float> {};

struct Warp {
  static unsigned thread_rank() {
    return ((threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x) % 32;
  }
  static void sync() { __syncwarp(); }
};

/// A fragment holds a matrix by lines: the columns of B, and the rows of any other.
template <class Use, int Rows, int Columns, int Depth, class Element>
struct Tile {
  static constexpr bool is_b = Same<Use, wmma::matrix_b>::value;
  static constexpr bool is_sum = Same<Use, wmma::accumulator>::value;
  static constexpr int lines = is_b ? Columns : Rows;
  static constexpr int length = is_sum ? Columns : Depth;
  static constexpr int own = lines * length / 32;
  /// Operands of f16 repeat their elements.
  static constexpr int count = !is_sum && Same<Element, __half>::value ? 16 : own;
  static constexpr int size = sizeof(typename Stored<Element>::Result);

  /// The line times the length, plus the place in it. It is the order of PTX's mma.
  static int index_of(int lane, int element) {
    const int run = is_sum ? 2 : size < 4 ? 4 / size : 1;
    const int runs_along = length / (4 * run);
    const int together = is_b || lines == 8 ? 1 : 2;
    const int which = element % own / run;
    const int line = (which / together / runs_along * together + which % together) * 8 + lane / 4;
    return line * length + (which / together % runs_along * 4 + lane % 4) * run + element % run;
  }

  static long offset_of(int element, unsigned stride, bool is_by_rows) {
    const long index = index_of(static_cast<int>(Warp::thread_rank()), element);
    return is_by_rows != is_b ? index / length * stride + index % length
                              : index % length * stride + index / length;
  }
};

template <class Element>
Element plain(Element value) {
  return value;
}

template <Format Kind>
float plain(halves::Half<Kind> value) {
  return value;
}

/// A tf32 has ten of a float's fraction bits.
inline long double operand_value(float value) {
  return bits_as<float>(bits_as<unsigned>(value) & ~0x1fffU);
}

template <class Element>
long double operand_value(Element value) {
  return plain(value);
}

template <class Fragment>
void gather(const Fragment& own, long double* values) {
  const Warp warp;
  const Gathered<Fragment> all(warp, own);
  for (int lane = 0; lane < 32; ++lane) {
    for (int element = 0; element < Fragment::Tile::own; ++element) {
      values[Fragment::Tile::index_of(lane, element)] = operand_value(all[lane].x[element]);
    }
  }
}

/// Whether each partial sum has no more digits than this, and no factor is a subnormal f16.
inline bool is_exact_sum(const long double* a, const long double* b, int count, long double start,
                         int digits) {
  const auto is_ordinary = [](long double value) {
    return value == 0 || (__builtin_fabsl(value) >= 1.0L / 16384 && __builtin_fabsl(value) < 65504);
  };
  long double total = __builtin_fabsl(start);
  bool is_exact = is_ordinary(start);
  for (int index = 0; index < count; ++index) {
    total += __builtin_fabsl(a[index] * b[index]);
    is_exact = is_exact && is_ordinary(a[index]) && is_ordinary(b[index]);
  }
  if (!is_exact || total == 0) {
    return is_exact && __builtin_signbit(start) == 0;
  }
  const long double step = __builtin_scalbnl(1, __builtin_ilogbl(total) + 1 - digits);
  for (int index = 0; index < count; ++index) {
    is_exact = is_exact && __builtin_fmodl(a[index] * b[index], step) == 0;
  }
  return is_exact && __builtin_fmodl(start, step) == 0 && (digits > 11 || step >= 1.0L / 16777216);
}

inline void add_up(int& sum, int start, const long double* a, const long double* b, int count,
                   bool saturates) {
  long total = start;
  for (int index = 0; index < count; ++index) {
    total += static_cast<long>(a[index] * b[index]);
  }
  sum = static_cast<int>(saturates ? clamp(total, -__INT_MAX__ - 1, __INT_MAX__) : total);
}

template <class Float>
void add_up(Float& sum, double start, const long double* a, const long double* b, int count,
            bool /*saturates*/) {
  if (!is_exact_sum(a, b, count, start, sizeof(Float) == 2 ? 11 : 24)) {
    runtime::give_up("the host cannot know how a card's tensor cores round this sum");
  }
  for (int index = 0; index < count; ++index) {
    start += static_cast<double>(a[index] * b[index]);
  }
  sum = Float(start);
}

}  // namespace tiles
}  // namespace shim
}  // namespace kerndiff

namespace nvcuda {
namespace wmma {

template <class Use, int Rows, int Columns, int Depth, class Element, class Layout = void>
struct fragment {
  using Tile = kerndiff::shim::tiles::Tile<Use, Rows, Columns, Depth, Element>;
  using element_type = Element;
  using storage_element_type = typename kerndiff::shim::tiles::Stored<Element>::Result;
  enum { num_elements = Tile::count, num_storage_elements = Tile::count };

  static constexpr layout_t layout =
      kerndiff::shim::tiles::Same<Layout, row_major>::value ? mem_row_major : mem_col_major;

  storage_element_type x[Tile::count];
};

inline float __float_to_tf32(float value) {
  using kerndiff::shim::bits_as;
  return __builtin_isfinite(value) != 0
             ? bits_as<float>((bits_as<unsigned>(value) + 0x1000) & ~0x1fffU)
             : value;
}

template <class Fragment>
void fill_fragment(Fragment& tile, const typename Fragment::storage_element_type& value) {
  for (auto& element : tile.x) {
    element = value;
  }
}

template <class Fragment>
void load_matrix_sync(Fragment& tile, const typename Fragment::storage_element_type* memory,
                      unsigned stride, layout_t layout = Fragment::layout) {
  __syncwarp();
  for (int element = 0; element < Fragment::num_elements; ++element) {
    tile.x[element] = memory[Fragment::Tile::offset_of(element, stride, layout == mem_row_major)];
  }
  __syncwarp();
}

template <class Fragment>
void store_matrix_sync(typename Fragment::storage_element_type* memory, const Fragment& tile,
                       unsigned stride, layout_t layout) {
  __syncwarp();
  for (int element = 0; element < Fragment::num_elements; ++element) {
    memory[Fragment::Tile::offset_of(element, stride, layout == mem_row_major)] = tile.x[element];
  }
  __syncwarp();
}

template <class Sum, class Left, class Right, class Start>
void mma_sync(Sum& d, const Left& a, const Right& b, const Start& c, bool saturates = false) {
  namespace tiles = kerndiff::shim::tiles;
  const int depth = Left::Tile::length;
  long double rows[Left::Tile::lines * depth];
  long double columns[Right::Tile::lines * depth];
  tiles::gather(a, rows);
  tiles::gather(b, columns);
  for (int element = 0; element < Sum::num_elements; ++element) {
    const long index = Sum::Tile::index_of(static_cast<int>(tiles::Warp::thread_rank()), element);
    tiles::add_up(d.x[element], tiles::plain(c.x[element]),
                  &rows[index / Sum::Tile::length * depth],
                  &columns[index % Sum::Tile::length * depth], depth, saturates);
  }
}

}  // namespace wmma
}  // namespace nvcuda
