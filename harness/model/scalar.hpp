#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include "harness/support/names.hpp"

namespace kerndiff {

/// An element of any type, as its bit pattern with zeros above it.
using Bits = std::uint64_t;

/// Holds every value of every integer type, and their differences.
__extension__ using WideInteger = __int128;

/// A binary format with a sign and subnormals. Its normal numbers lie in
/// [2^min_exponent, 2^(max_exponent + 1)). The bit patterns below are those of positive values.
struct FloatFormat {
  int fraction_bits = 0;
  int max_exponent = 0;
  /// Without infinities the last binade holds numbers too, but for its last pattern, the only NaN.
  bool has_infinity = true;

  constexpr int min_exponent() const { return (has_infinity ? 1 : 2) - max_exponent; }
  /// Only for a format that has one.
  constexpr Bits infinity() const { return Bits(2 * max_exponent + 1) << fraction_bits; }
  /// What a number that is too large becomes: infinity, or NaN where there is none.
  constexpr Bits overflow() const {
    return has_infinity ? infinity() : (Bits(2 * max_exponent) << fraction_bits) - 1;
  }
  constexpr Bits largest() const { return overflow() - 1; }
  constexpr Bits first_nan() const { return overflow() + (has_infinity ? 1 : 0); }
};

/// The type of a buffer's elements. Each has a row in `scalar_types`.
enum class ScalarType { i8, i16, i32, i64, u8, u16, u32, u64, f16, bf16, f32, f64, e4m3, e5m2 };

enum class ScalarKind { signed_integer, unsigned_integer, floating };

/// All that kerndiff knows of an element type.
struct ScalarTraits {
  ScalarType type = ScalarType::u8;
  /// As manifests and results spell it.
  std::string_view name;
  std::size_t size = 0;
  ScalarKind kind = ScalarKind::floating;
  /// All zero for an integer.
  FloatFormat format;
  /// The code of its dtype. Where NumPy has none, that of the unsigned integer that holds its bits.
  std::string_view numpy_code;
  std::string_view cuda_name;
  /// Empty for a type of the language itself.
  std::string_view cuda_header;
  /// For a type that NumPy lacks, the code under which the ml_dtypes package saves it.
  std::string_view ml_dtypes_code;
};

inline constexpr auto scalar_types = [] {
  using enum ScalarType;
  using enum ScalarKind;
  return std::to_array<ScalarTraits>({
      {i8, "i8", 1, signed_integer, {}, "i1", "signed char"},
      {i16, "i16", 2, signed_integer, {}, "i2", "short"},
      {i32, "i32", 4, signed_integer, {}, "i4", "int"},
      {i64, "i64", 8, signed_integer, {}, "i8", "long long"},
      {u8, "u8", 1, unsigned_integer, {}, "u1", "unsigned char"},
      {u16, "u16", 2, unsigned_integer, {}, "u2", "unsigned short"},
      {u32, "u32", 4, unsigned_integer, {}, "u4", "unsigned"},
      {u64, "u64", 8, unsigned_integer, {}, "u8", "unsigned long long"},
      {f16, "f16", 2, floating, {10, 15}, "f2", "__half", "cuda_fp16.h"},
      {bf16, "bf16", 2, floating, {7, 127}, "u2", "__nv_bfloat16", "cuda_bf16.h", "V2"},
      {f32, "f32", 4, floating, {23, 127}, "f4", "float"},
      {f64, "f64", 8, floating, {52, 1023}, "f8", "double"},
      {e4m3, "e4m3", 1, floating, {3, 8, false}, "u1", "__nv_fp8_e4m3", "cuda_fp8.h", "V1"},
      {e5m2, "e5m2", 1, floating, {2, 15}, "u1", "__nv_fp8_e5m2", "cuda_fp8.h", "f1"},
  });
}();

constexpr const ScalarTraits& traits_of(ScalarType type) {
  return scalar_types[static_cast<std::size_t>(type)];
}

static_assert(std::ranges::all_of(scalar_types,
                                  [](const auto& row) { return &traits_of(row.type) == &row; }),
              "the rows stand in the order of the enum");

constexpr auto names_of(ScalarType /*tag*/) {
  std::array<std::string_view, scalar_types.size()> names;
  std::ranges::transform(scalar_types, names.begin(), &ScalarTraits::name);
  return names;
}

constexpr std::size_t size_of(ScalarType type) {
  return traits_of(type).size;
}

constexpr bool is_float(ScalarType type) {
  return traits_of(type).kind == ScalarKind::floating;
}

constexpr bool is_signed_integer(ScalarType type) {
  return traits_of(type).kind == ScalarKind::signed_integer;
}

constexpr FloatFormat format_of(ScalarType float_type) {
  return traits_of(float_type).format;
}

/// The type as CUDA C++ spells it.
constexpr std::string_view cuda_name(ScalarType type) {
  return traits_of(type).cuda_name;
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

constexpr bool is_nan(ScalarType type, Bits bits) {
  return is_float(type) && (bits & ~top_bit(type)) >= format_of(type).first_nan();
}

constexpr bool is_infinite(ScalarType type, Bits bits) {
  const FloatFormat format = format_of(type);
  return is_float(type) && format.has_infinity && (bits & ~top_bit(type)) == format.infinity();
}

/// Exact for every float type; rounds a large 64-bit integer.
double to_double(ScalarType type, Bits bits);

/// The largest finite value.
double largest_value(ScalarType float_type);

/// Rounds to the nearest value of a float type, ties to even. It does not saturate.
Bits from_double(ScalarType float_type, double value);

/// Decimal digits that a manifest reads back as the same element.
std::string to_decimal(ScalarType type, Bits bits);

/// The bit pattern at the type's full width, such as "0x3f800000".
std::string to_hex(ScalarType type, Bits bits);

}  // namespace kerndiff
