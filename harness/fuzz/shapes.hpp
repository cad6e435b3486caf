#pragma once

// The types of a generated program's objects: scalars, CUDA's vectors, and structs.

#include <span>
#include <string>
#include <vector>

#include "harness/fuzz/dice.hpp"
#include "harness/fuzz/program.hpp"

namespace kerndiff {

/// No shape, and no array of them, is larger.
inline constexpr int largest_object_bytes = 64;

/// A scalar within a shape.
struct Member {
  /// Such as ".m0.x". Empty if the shape is a scalar.
  std::string path;
  ValueType type = ValueType::u8;
  /// Its length if it is an array, and else 0.
  int extent = 0;
  bool is_bit_field = false;
};

struct Shape {
  std::string name;
  int size = 0;
  int alignment = 0;
  /// Whether every bit belongs to a member, so that its bytes have defined values.
  bool is_dense = true;
  std::vector<Member> members;

  bool is_scalar() const { return members[0].path.empty(); }
};

Shape scalar_shape(ValueType type);

Shape random_vector(Dice& dice);

/// A new struct of scalars of `types` and of `earlier` shapes. It adds the definition to `globals`.
Shape random_struct(Dice& dice, std::span<const ValueType> types, std::span<const Shape> earlier,
                    std::vector<Definition>& globals);

}  // namespace kerndiff
