#pragma once

#include <string>
#include <vector>

#include "harness/model/scalar.hpp"
#include "harness/model/tensor_map.hpp"

namespace kerndiff {

/// A number within a struct.
struct Field {
  std::size_t offset = 0;
  ScalarType type = ScalarType::u8;
  /// A bool or an enum, of which only small values are valid.
  bool is_flag = false;
};

/// What a kernel takes a 64-bit integer for.
enum class Handle { none, texture, surface };

/// What a kernel's signature says about one argument of its manifest.
struct Slot {
  /// A member of a struct has its path, such as "p.count".
  std::string name;
  /// As the source would spell it, such as "const float4*".
  std::string declared;
  ScalarType type = ScalarType::u8;
  /// The elements of the value, or of each item that it points to.
  std::size_t lanes = 1;
  bool is_buffer = false;
  bool is_const = false;
  bool is_flag = false;
  bool is_padding = false;
  /// Only where the items are structs with padding or with several types.
  std::vector<Field> fields;
  /// Where it lies among the kernel's parameters.
  std::size_t parameter = 0;
  std::size_t offset = 0;
  /// Whether it points to addresses, which no manifest can give.
  bool holds_pointers = false;
  /// Whether the kernel updates it atomically.
  bool is_accumulator = false;
  Handle handle = Handle::none;
  /// Whether a buffer is passed as a tensor map, and not as its address.
  bool is_tensor_map = false;

  std::size_t item_size() const { return lanes * size_of(type); }
  /// How many bytes of its parameter it takes.
  std::size_t passed_size() const {
    return is_tensor_map ? TensorMap::bytes : is_buffer ? sizeof(std::uint64_t) : item_size();
  }
};

}  // namespace kerndiff
