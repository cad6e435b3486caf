#pragma once

// Binary floating point of any size up to double, in integer arithmetic. Every value of every
// format is exact as a double, so that is the common currency.

#include <cstdint>
#include <string_view>

#include "harness/emulator/numeric/rounding.hpp"

namespace kerndiff::emulator {

struct FloatFormat {
  unsigned exponent_bits;
  unsigned fraction_bits;
  /// Without infinities the top exponent holds numbers too, and only all ones is NaN.
  bool has_infinity = true;
  /// In the narrowest formats even that is a number.
  bool has_nan = true;

  constexpr unsigned bits() const { return 1 + exponent_bits + fraction_bits; }
  constexpr int bias() const { return (1 << (exponent_bits - 1)) - 1; }
  constexpr std::uint64_t sign() const { return std::uint64_t{1} << (bits() - 1); }
  constexpr std::uint64_t smallest_normal() const { return std::uint64_t{1} << fraction_bits; }
  constexpr std::uint64_t one() const { return bias() * smallest_normal(); }
  constexpr std::uint64_t nan() const { return sign() - 1; }
  constexpr std::uint64_t largest() const {
    return (has_infinity ? sign() - smallest_normal() : nan()) - (has_nan ? 1 : 0);
  }

  constexpr std::uint64_t magnitude(std::uint64_t value) const { return value & (sign() - 1); }
  constexpr bool is_nan(std::uint64_t value) const {
    return magnitude(value) > largest() + (has_infinity ? 1 : 0);
  }
  /// Turns a subnormal into a zero of the same sign.
  constexpr std::uint64_t flush(std::uint64_t value) const {
    return magnitude(value) < smallest_normal() ? value & sign() : value;
  }

  /// Ignores the bits above the format's. A NaN keeps its sign and payload, and is made quiet.
  double decode(std::uint64_t value) const;
  /// Any NaN gives `nan()`.
  std::uint64_t encode(double value, Rounding rounding) const;
  /// Rounds `significand` times two to the `exponent`.
  std::uint64_t encode(bool negative, std::uint64_t significand, int exponent,
                       Rounding rounding) const;

  bool operator==(const FloatFormat&) const = default;
};

inline constexpr FloatFormat float64{11, 52};
inline constexpr FloatFormat float32{8, 23};
inline constexpr FloatFormat tensor_float32{8, 10};
inline constexpr FloatFormat float16{5, 10};
inline constexpr FloatFormat brain_float16{8, 7};
inline constexpr FloatFormat float8_e5m2{5, 2};
inline constexpr FloatFormat float8_e4m3{4, 3, false};
inline constexpr FloatFormat float6_e3m2{3, 2, false, false};
inline constexpr FloatFormat float6_e2m3{2, 3, false, false};
inline constexpr FloatFormat float4_e2m1{2, 1, false, false};

/// The format of a PTX float type, or of each half of a pair.
FloatFormat format_of(std::string_view type_name);

struct ExactSum {
  double rounded;
  double error;
};

/// Knuth's two-sum.
inline ExactSum exact_sum(double a, double b) {
  const double sum = a + b;
  const double b_as_added = sum - a;
  return {sum, (a - (sum - b_as_added)) + (b - b_as_added)};
}

/// An inexact sum is rounded to odd, so that rounding it to a narrower format gives what rounding
/// the exact sum would.
double sum_to_odd(double a, double b);

}  // namespace kerndiff::emulator
