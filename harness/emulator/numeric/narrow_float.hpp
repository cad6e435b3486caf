#pragma once

// Floats narrower than f32, to and from it. Unlike FloatFormat's own functions, these vectorise.

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>

#include "harness/emulator/numeric/float_format.hpp"

namespace kerndiff::emulator {

/// Exact. Ignores the bits above the format's. A NaN keeps its sign and payload.
template <const FloatFormat& format>
float widen(std::uint32_t bits) {
  constexpr unsigned extra_digits = float32.fraction_bits - format.fraction_bits;
  if constexpr (format.exponent_bits == float32.exponent_bits) {
    return std::bit_cast<float>(bits << extra_digits);
  } else {
    constexpr std::uint32_t rebias = (float32.bias() - format.bias()) << float32.fraction_bits;
    constexpr float least = 2.0F / (1 << (format.bias() + format.fraction_bits));
    constexpr std::int32_t smallest_normal = format.smallest_normal();
    constexpr std::int32_t largest = format.largest();
    const auto magnitude = static_cast<std::int32_t>(bits & (format.sign() - 1));
    const std::uint32_t moved = magnitude << extra_digits;
    const auto subnormal = std::bit_cast<std::uint32_t>(static_cast<float>(magnitude) * least);
    std::uint32_t result = magnitude < smallest_normal ? subnormal : moved + rebias;
    result = magnitude > largest ? moved | 0x7f80'0000 : result;
    return std::bit_cast<float>(result | ((bits << (32 - format.bits())) & 0x8000'0000));
  }
}

/// An overflow gives the magnitude `ceiling`, which is infinity's or the largest. Any NaN gives
/// `format.nan()`.
template <const FloatFormat& format, Rounding rounding>
std::uint32_t narrow(float value, std::int32_t ceiling) {
  constexpr int digits = float32.fraction_bits;
  constexpr int extra_digits = digits - format.fraction_bits;
  constexpr std::int32_t lowest_field = float32.bias() - format.bias() + 1;
  constexpr std::int32_t largest = format.largest();
  constexpr std::int32_t infinity = 0x7f80'0000;
  const auto bits = std::bit_cast<std::int32_t>(value);
  const std::int32_t magnitude = bits & 0x7fff'ffff;
  const std::int32_t sign = bits >> 31;

  // The exponent above the format's lowest stays with the digits, and takes any carry.
  const std::int32_t field = std::clamp(magnitude >> digits, 1, lowest_field);
  const std::uint32_t unrounded = magnitude - ((field - 1) << digits);
  const std::int32_t dropped = std::min(extra_digits + lowest_field - field, 31);
  const std::uint32_t ones = (1U << dropped) - 1;
  std::int32_t outward = -1;
  std::uint32_t increment = ones / 2 + 1;
  if constexpr (rounding == Rounding::nearest_even) {
    increment = ones / 2 + (unrounded >> dropped & 1);
  } else if constexpr (rounding != Rounding::nearest_away) {
    outward = (rounding == Rounding::down ? sign : 0) | (rounding == Rounding::up ? ~sign : 0);
    increment = ones & outward;
  }
  const auto rounded = static_cast<std::int32_t>((unrounded + increment) >> dropped);
  const std::int32_t may_overflow = outward | (magnitude == infinity ? -1 : 0);
  const std::int32_t result = std::min(rounded, largest + ((ceiling - largest) & may_overflow));
  constexpr std::int32_t sign_bit = format.sign();
  return magnitude > infinity ? sign_bit - 1 : result | (sign & sign_bit);
}

/// `value` plus an `error` of less than its last place, rounded to odd: rounding that to a narrower
/// format gives what rounding the exact number would.
inline float rounded_to_odd(double value, double error = 0) {
  const auto nearest = static_cast<float>(value);
  const double outward = (value - nearest + error) * std::copysign(1.0, value);
  const auto is_too_large = static_cast<std::uint32_t>(static_cast<int>(outward < 0 ? 1.0 : 0.0));
  const auto is_too_small = static_cast<std::uint32_t>(static_cast<int>(outward > 0 ? 1.0 : 0.0));
  const std::uint32_t truncated = std::bit_cast<std::uint32_t>(nearest) - is_too_large;
  return std::bit_cast<float>(truncated | is_too_large | is_too_small);
}

}  // namespace kerndiff::emulator
