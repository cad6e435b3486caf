#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include "harness/support/names.hpp"

namespace kerndiff {

/// The type of an argument's elements.
enum class ScalarType { i8, i16, i32, i64, u8, u16, u32, u64, f16, bf16, f32, f64 };

constexpr auto names_of(ScalarType /*tag*/) {
  return std::to_array<std::string_view>(
      {"i8", "i16", "i32", "i64", "u8", "u16", "u32", "u64", "f16", "bf16", "f32", "f64"});
}

/// An element of any type, as its bit pattern with zeros above it.
using Bits = std::uint64_t;

/// Holds every value of every integer type, and their differences.
__extension__ using WideInteger = __int128;

constexpr std::size_t size_of(ScalarType type) {
  constexpr std::array<std::size_t, 12> sizes{1, 2, 4, 8, 1, 2, 4, 8, 2, 2, 4, 8};
  return sizes[static_cast<std::size_t>(type)];
}

constexpr bool is_float(ScalarType type) {
  return type >= ScalarType::f16;
}

constexpr bool is_signed_integer(ScalarType type) {
  return type <= ScalarType::i64;
}

constexpr Bits top_bit(ScalarType type) {
  return Bits{1} << (8 * size_of(type) - 1);
}

constexpr Bits all_bits(ScalarType type) {
  return top_bit(type) | (top_bit(type) - 1);
}

constexpr WideInteger lowest_integer(ScalarType type) {
  return is_signed_integer(type) ? -WideInteger{top_bit(type)} : 0;
}

constexpr WideInteger highest_integer(ScalarType type) {
  return is_signed_integer(type) ? top_bit(type) - 1 : all_bits(type);
}

/// The value of an integer element.
constexpr WideInteger to_integer(ScalarType type, Bits bits) {
  const bool negative = is_signed_integer(type) && (bits & top_bit(type)) != 0;
  return negative ? WideInteger{bits} - all_bits(type) - 1 : WideInteger{bits};
}

/// Wraps a value that is out of range.
constexpr Bits from_integer(ScalarType type, WideInteger value) {
  return static_cast<Bits>(value) & all_bits(type);
}

/// An IEEE binary format. Normal numbers lie in [2^min_exponent, 2^(max_exponent + 1)).
struct FloatFormat {
  int fraction_bits;
  int max_exponent;

  constexpr int min_exponent() const { return 1 - max_exponent; }
  constexpr Bits infinity() const { return Bits(2 * max_exponent + 1) << fraction_bits; }
};

constexpr FloatFormat format_of(ScalarType float_type) {
  constexpr std::array<FloatFormat, 4> formats{{{10, 15}, {7, 127}, {23, 127}, {52, 1023}}};
  return formats[static_cast<std::size_t>(float_type) - static_cast<std::size_t>(ScalarType::f16)];
}

constexpr bool is_nan(ScalarType type, Bits bits) {
  return is_float(type) && (bits & ~top_bit(type)) > format_of(type).infinity();
}

/// Exact for every float type; rounds a large 64-bit integer.
double to_double(ScalarType type, Bits bits);

/// Rounds to the nearest value of a float type, ties to even.
Bits from_double(ScalarType float_type, double value);

/// Decimal digits that a manifest reads back as the same element.
std::string to_decimal(ScalarType type, Bits bits);

/// The bit pattern at the type's full width, such as "0x3f800000".
std::string to_hex(ScalarType type, Bits bits);

}  // namespace kerndiff
