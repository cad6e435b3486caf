#pragma once

#include <bit>
#include <cstddef>
#include <cstring>
#include <string>

#include "harness/model/scalar.hpp"

namespace kerndiff {

static_assert(std::endian::native == std::endian::little, "elements are laid out as on a GPU");

/// Elements of one type, in a GPU's memory layout.
struct Buffer {
  ScalarType type = ScalarType::u8;
  std::string bytes;

  /// `count` elements whose every byte is `fill`.
  static Buffer filled(ScalarType type, std::size_t count, unsigned char fill = 0) {
    return {type, std::string(count * size_of(type), static_cast<char>(fill))};
  }

  std::size_t size() const { return bytes.size() / size_of(type); }

  Bits operator[](std::size_t index) const {
    Bits bits = 0;
    std::memcpy(&bits, &bytes[index * size_of(type)], size_of(type));
    return bits;
  }

  void set(std::size_t index, Bits bits) {
    std::memcpy(&bytes[index * size_of(type)], &bits, size_of(type));
  }

  bool operator==(const Buffer&) const = default;
};

/// A buffer without an input starts as these bytes. As a float of any width they are large and
/// finite, since a NaN would match any expected NaN and a tiny value any absolute tolerance.
inline constexpr unsigned char poison_byte = 0xde;

}  // namespace kerndiff
