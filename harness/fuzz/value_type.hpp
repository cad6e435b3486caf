#pragma once

// The scalar types of generated programs.

#include <array>
#include <cstdint>
#include <initializer_list>
#include <string_view>

#include "harness/support/names.hpp"

namespace kerndiff {

enum class ValueType { boolean, i8, u8, i16, u16, i32, u32, i64, u64, i128, u128, f32, f64 };

/// As a program spells them.
constexpr auto names_of(ValueType /*tag*/) {
  return std::to_array<std::string_view>(
      {"bool", "i8", "u8", "i16", "u16", "i32", "u32", "i64", "u64", "i128", "u128", "f32", "f64"});
}

constexpr int width_of(ValueType type) {
  constexpr std::array widths{8, 8, 8, 16, 16, 32, 32, 64, 64, 128, 128, 32, 64};
  return widths[static_cast<std::size_t>(type)];
}

class TypeSet {
 public:
  constexpr TypeSet(std::initializer_list<ValueType> types) {
    for (const ValueType type : types) {
      members_ |= 1U << static_cast<unsigned>(type);
    }
  }

  constexpr bool has(ValueType type) const { return !(*this & TypeSet{type}).empty(); }
  constexpr bool empty() const { return members_ == 0; }

  friend constexpr TypeSet operator|(TypeSet one, TypeSet other) {
    one.members_ |= other.members_;
    return one;
  }

  friend constexpr TypeSet operator&(TypeSet one, TypeSet other) {
    one.members_ &= other.members_;
    return one;
  }

 private:
  unsigned members_ = 0;
};

namespace type_sets {

using enum ValueType;

/// Arithmetic promotes these to int.
inline constexpr TypeSet narrow{i8, u8, i16, u16};
inline constexpr TypeSet wide_signed{i32, i64, i128};
inline constexpr TypeSet wide_unsigned{u32, u64, u128};
inline constexpr TypeSet signed_integers = wide_signed | TypeSet{i8, i16};
inline constexpr TypeSet unsigned_integers = wide_unsigned | TypeSet{u8, u16};
inline constexpr TypeSet integers = signed_integers | unsigned_integers;
/// A sum or difference of two of these cannot overflow.
inline constexpr TypeSet wrapping = narrow | wide_unsigned;
inline constexpr TypeSet words{i32, u32, i64, u64};
/// The integers that fit a register.
inline constexpr TypeSet machine = narrow | words;
inline constexpr TypeSet floats{f32, f64};
inline constexpr TypeSet numbers = integers | floats;
inline constexpr TypeSet truths{boolean};
inline constexpr TypeSet all = numbers | truths;

}  // namespace type_sets

/// The unsigned integer of that width.
constexpr ValueType unsigned_of_width(int width) {
  auto type = ValueType::u8;
  while (width_of(type) < width) {
    type = static_cast<ValueType>(static_cast<int>(type) + 2);
  }
  return type;
}

}  // namespace kerndiff
