#include "harness/emulator/numeric/float_format.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>

namespace kerndiff::emulator {
namespace {

/// A finite magnitude as `significand` times two to the `exponent`.
struct Scaled {
  std::uint64_t significand;
  int exponent;
};

Scaled split(const FloatFormat& format, std::uint64_t magnitude) {
  const auto field = static_cast<int>(magnitude >> format.fraction_bits);
  const std::uint64_t fraction = magnitude % format.smallest_normal();
  return {field == 0 ? fraction : fraction + format.smallest_normal(),
          std::max(field, 1) - format.bias() - static_cast<int>(format.fraction_bits)};
}

/// Whether a directed rounding increases the magnitude of an inexact value.
bool points_outward(Rounding rounding, bool negative) {
  return rounding == (negative ? Rounding::down : Rounding::up);
}

std::uint64_t shift_right_rounding(std::uint64_t value, int count, bool negative,
                                   Rounding rounding) {
  const __uint128_t unit = __uint128_t{1} << std::min(count, 66);
  const std::uint64_t kept = count < 64 ? value >> count : 0;
  const __uint128_t twice_rest = (value & (unit - 1)) * 2;
  switch (rounding) {
    case Rounding::nearest_even:
      return kept + (twice_rest + kept % 2 > unit ? 1 : 0);
    case Rounding::nearest_away:
      return kept + (twice_rest >= unit ? 1 : 0);
    default:
      return kept + (twice_rest != 0 && points_outward(rounding, negative) ? 1 : 0);
  }
}

}  // namespace

double FloatFormat::decode(std::uint64_t value) const {
  double result = std::numeric_limits<double>::infinity();
  if (is_nan(value)) {
    const std::uint64_t payload = value % smallest_normal()
                                  << (float64.fraction_bits - fraction_bits);
    result = std::bit_cast<double>(0x7ff8'0000'0000'0000 | payload);
  } else if (*this == float64) {
    result = std::bit_cast<double>(value);
  } else if (magnitude(value) <= largest()) {
    const Scaled scaled = split(*this, magnitude(value));
    const auto scale =
        std::bit_cast<double>(float64.one() + scaled.exponent * float64.smallest_normal());
    result = static_cast<double>(scaled.significand) * scale;
  }
  return std::copysign(result, (value & sign()) != 0 ? -1.0 : 1.0);
}

std::uint64_t FloatFormat::encode(double value, Rounding rounding) const {
  if (std::isnan(value)) {
    return nan();
  }
  if (std::isinf(value)) {
    return (value < 0 ? sign() : 0) | (largest() + 1);
  }
  const Scaled scaled = split(float64, float64.magnitude(std::bit_cast<std::uint64_t>(value)));
  return encode(std::signbit(value), scaled.significand, scaled.exponent, rounding);
}

std::uint64_t FloatFormat::encode(bool negative, std::uint64_t significand, int exponent,
                                  Rounding rounding) const {
  const std::uint64_t sign_bit = negative ? sign() : 0;
  if (significand == 0) {
    return sign_bit;
  }
  const int top = std::max(exponent + 63 - std::countl_zero(significand), 1 - bias());
  const int excess = top - static_cast<int>(fraction_bits) - exponent;
  const std::uint64_t rounded = excess <= 0
                                    ? significand << -excess
                                    : shift_right_rounding(significand, excess, negative, rounding);
  // The leading bit lands in the exponent field, which also takes care of a carry out of rounding.
  const std::uint64_t result = (top + bias() - 1) * smallest_normal() + rounded;
  if (result <= largest()) {
    return sign_bit | result;
  }
  const bool overflows = rounding == Rounding::nearest_even || rounding == Rounding::nearest_away ||
                         points_outward(rounding, negative);
  return sign_bit | (largest() + (overflows ? 1 : 0));
}

FloatFormat format_of(std::string_view type_name) {
  constexpr std::pair<std::string_view, FloatFormat> formats[] = {
      {"f32", float32},         {"f16", float16},      {"bf16", brain_float16},
      {"tf32", tensor_float32}, {"e5m2", float8_e5m2}, {"e4m3", float8_e4m3},
      {"e3m2", float6_e3m2},    {"e2m3", float6_e2m3}, {"e2m1", float4_e2m1}};
  for (const auto& [name, format] : formats) {
    if (type_name.starts_with(name)) {
      return format;
    }
  }
  return float64;
}

double sum_to_odd(double a, double b) {
  const auto [sum, error] = exact_sum(a, b);
  const bool is_odd = std::bit_cast<std::uint64_t>(sum) % 2 != 0;
  if (!std::isfinite(sum) || error == 0 || is_odd) {
    return sum;
  }
  return std::nextafter(sum, error * std::numeric_limits<double>::infinity());
}

}  // namespace kerndiff::emulator
