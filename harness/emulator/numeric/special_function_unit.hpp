#pragma once

// The stand-in for the GPU's special-function unit, from which every approximate instruction is
// built. It has the real unit's interface: subnormals are read as zero and never returned, except
// by tanh, and angles are in turns. It does not have its bits. Each function is evaluated in
// double, with a relative error below 2^-49, and rounded once: the result is the float nearest to
// the true value, unless that value is closer than this to a tie. A NaN may have any bits.
// Compared with MPFR on every float of each function's reduced range, three results are not the
// nearest: exp2 at 0x1.853a6ep-9 and -0x1.e7526ep-6, and cos at 0x1.0e434ep-13 turns.
//
// The code has no branches and only IEEE operations, so it vectorises and gives the same bits
// everywhere.

#include <bit>
#include <cmath>
#include <cstdint>
#include <limits>
#include <numbers>

#include "harness/emulator/numeric/polynomial.hpp"

namespace kerndiff::emulator::special_function_unit {

namespace detail {

inline constexpr float infinity = std::numeric_limits<float>::infinity();
inline constexpr float smallest_normal = std::numeric_limits<float>::min();
inline constexpr long double ln2 = std::numbers::ln2_v<long double>;
inline constexpr long double turn = 2 * std::numbers::pi_v<long double>;

constexpr long double power_over_factorial(long double base, std::size_t power) {
  return power == 0 ? 1 : power_over_factorial(base, power - 1) * base / power;
}

/// 2^x
inline constexpr auto power_of_two =
    economised<11>(0.5L, [](std::size_t power) { return power_over_factorial(ln2, power); });

/// (2^x - 1) / x
inline constexpr auto growth =
    economised<11>(0.5L, [](std::size_t power) { return power_over_factorial(ln2, power + 1); });

/// log2((1 + x) / (1 - x)) / x, in the square of x
inline constexpr auto logarithm =
    economised<8, 2>(0.1716L, [](std::size_t power) { return 2 / ln2 / (power + 1); });

/// sin(x turns) / x, in the square of x
inline constexpr auto sine = economised<8, 2>(0.25L, [](std::size_t power) {
  return (power % 4 == 0 ? 1 : -1) * power_over_factorial(turn, power + 1);
});

inline float flush(float x) {
  return std::abs(x) < smallest_normal ? std::copysign(0.0F, x) : x;
}

/// Within a quarter turn of zero.
inline float near_sine(double turns) {
  return static_cast<float>(turns * value_at(turns * turns, sine));
}

}  // namespace detail

inline float reciprocal(float x) {
  return detail::flush(1 / detail::flush(x));
}

inline float square_root(float x) {
  return std::sqrt(detail::flush(x));
}

inline float reciprocal_square_root(float x) {
  return static_cast<float>(1 / std::sqrt(double{detail::flush(x)}));
}

/// Replaces all the arguments that give 1 with a single one, and likewise those so large that even
/// their halves underflow or overflow.
inline float exp2_representative(float x) {
  constexpr float far = 256;
  const float unless_tiny = std::abs(x) < 0x1p-25F ? 0 : x;
  return std::abs(x) > far ? std::copysign(far, x) : unless_tiny;
}

inline float exp2(float x) {
  // Adding this leaves the nearest integer in the low bits.
  constexpr float shifter = 0x1.8p23F;
  const float shifted = x + shifter;
  const auto fraction = static_cast<float>(value_at(x - (shifted - shifter), detail::power_of_two));
  const auto scaled = std::bit_cast<float>(std::bit_cast<std::uint32_t>(fraction) +
                                           (std::bit_cast<std::uint32_t>(shifted) << 23));
  const float unless_small = x < 128 ? scaled : x + detail::infinity;
  return x < -126 ? 0 : unless_small;
}

inline float log2(float x) {
  // This splits x into a power of two and a factor from the root of 1/2 to the root of 2.
  constexpr auto lowest_factor = std::bit_cast<std::uint32_t>(std::numbers::sqrt2_v<float> / 2);
  const auto bits = std::bit_cast<std::uint32_t>(x);
  const std::int32_t exponent = static_cast<std::int32_t>(bits - lowest_factor) >> 23;
  const double factor = std::bit_cast<float>(bits - (static_cast<std::uint32_t>(exponent) << 23));
  const double ratio = (factor - 1) / (factor + 1);
  auto result = static_cast<float>(
      std::fma(ratio, value_at(ratio * ratio, detail::logarithm), static_cast<double>(exponent)));
  result = x < detail::infinity ? result : x;
  result = x < 0 ? std::numeric_limits<float>::quiet_NaN() : result;
  return std::abs(x) < detail::smallest_normal ? -detail::infinity : result;
}

/// The angle is reflected into the first quarter turn, so half turns give exactly zero.
inline float sine(float turns) {
  const float rest = detail::flush(turns) - std::rint(turns);
  const float fraction = rest == 0 ? std::copysign(0.0F, turns) : rest;
  const float reflected = std::copysign(0.5F, fraction) - fraction;
  return detail::near_sine(std::abs(fraction) > 0.25F ? reflected : fraction);
}

inline float cosine(float turns) {
  return detail::near_sine(0.25 - std::abs(turns - std::rint(turns)));
}

/// As e / (e + 2), where e is exp(2x) - 1.
inline float tanh(float x) {
  constexpr float saturated = 10;
  constexpr double shifter = 0x1.8p52;
  const float magnitude = std::abs(x) > saturated ? saturated : std::abs(x);
  const double exponent = magnitude * (2 * std::numbers::log2e);
  const double shifted = exponent + shifter;
  const double rest = exponent - (shifted - shifter);
  const auto scale = std::bit_cast<double>((std::bit_cast<std::uint64_t>(shifted) + 1023) << 52);
  const double excess = std::fma(scale, rest * value_at(rest, detail::growth), scale - 1);
  return std::copysign(static_cast<float>(excess / (excess + 2)), x);
}

}  // namespace kerndiff::emulator::special_function_unit
