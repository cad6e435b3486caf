#pragma once

#include <cuda.h>
#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>

#include "harness/emulator/machine/address_map.hpp"

namespace kerndiff::emulator {

/// What the emulator keeps in a CUtensorMap. A GPU's driver has a layout of its own.
struct TiledMap {
  static constexpr std::uint64_t own_mark = 0x7061'6d72'6f73'6e74;
  static constexpr std::size_t most_dimensions = 5;

  template <class T>
  using ByDimension = std::array<T, most_dimensions>;

  std::uint64_t mark = own_mark;
  Address address = 0;
  /// In bytes.
  ByDimension<std::uint64_t> strides{};
  ByDimension<std::uint32_t> last_indices{};
  ByDimension<std::uint16_t> box{};
  /// A copy takes every so many of the box's elements.
  ByDimension<std::uint8_t> steps{};
  std::uint8_t rank = 0;
  CUtensorMapDataType type = CU_TENSOR_MAP_DATA_TYPE_UINT8;
  /// How many chunks of 16 bytes the swizzle permutes.
  std::uint8_t swizzle_width = 1;
  bool fills_with_nan = false;

  std::uint64_t element_bytes() const { return strides[0]; }

  /// A kernel may pass any bytes for a map.
  bool is_sound() const {
    const auto is_zero_in_use = [&](const auto& figures) {
      return std::find(figures.begin(), figures.begin() + rank, 0) != figures.begin() + rank;
    };
    return mark == own_mark && rank <= most_dimensions && !is_zero_in_use(box) &&
           !is_zero_in_use(steps) && swizzle_width != 0 && element_bytes() <= 8 &&
           std::has_single_bit(element_bytes());
  }
};

static_assert(sizeof(TiledMap) <= sizeof(CUtensorMap));

}  // namespace kerndiff::emulator
