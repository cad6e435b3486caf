#include "harness/model/scalar.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cmath>

namespace kerndiff {

double to_double(ScalarType type, Bits bits) {
  if (!is_float(type)) {
    return static_cast<double>(to_integer(type, bits));
  }
  if (type == ScalarType::f64) {
    return std::bit_cast<double>(bits);
  }
  if (type == ScalarType::f32 && !is_nan(type, bits)) {
    return std::bit_cast<float>(static_cast<std::uint32_t>(bits));
  }
  const FloatFormat format = format_of(type);
  const Bits magnitude = bits & ~top_bit(type);
  const double sign = magnitude == bits ? 1 : -1;
  if (magnitude > format.largest()) {
    return std::copysign(is_nan(type, bits) ? NAN : INFINITY, sign);
  }
  // Subnormals share the first binade's step, so they count as part of it.
  const int binade = std::max(static_cast<int>(magnitude >> format.fraction_bits) - 1, 0);
  const Bits steps = magnitude - (Bits(binade) << format.fraction_bits);
  const int step_exponent = format.min_exponent() + binade - format.fraction_bits;
  return sign * std::ldexp(static_cast<double>(steps), step_exponent);
}

double largest_value(ScalarType float_type) {
  return to_double(float_type, format_of(float_type).largest());
}

Bits from_double(ScalarType float_type, double value) {
  if (float_type == ScalarType::f64) {
    return std::bit_cast<Bits>(value);
  }
  const FloatFormat format = format_of(float_type);
  const Bits sign = std::signbit(value) ? top_bit(float_type) : 0;
  if (std::isnan(value)) {
    return sign | format.overflow() | Bits{1} << (format.fraction_bits - 1);
  }
  const int exponent = std::max(std::ilogb(value), format.min_exponent());
  if (exponent > format.max_exponent) {
    return sign | format.overflow();
  }
  const double steps =
      std::nearbyint(std::ldexp(std::fabs(value), format.fraction_bits - exponent));
  // Rounding up out of the binade carries into the exponent field, and at the top it overflows.
  const Bits binade = exponent - format.min_exponent();
  return sign |
         std::min((binade << format.fraction_bits) + static_cast<Bits>(steps), format.overflow());
}

std::string to_decimal(ScalarType type, Bits bits) {
  if (!is_float(type)) {
    return fmt::format("{}", to_integer(type, bits));
  }
  if (is_nan(type, bits)) {
    return "nan";
  }
  const double value = to_double(type, bits);
  return type == ScalarType::f64 ? fmt::format("{}", value)
                                 : fmt::format("{}", static_cast<float>(value));
}

std::string to_hex(ScalarType type, Bits bits) {
  return fmt::format("0x{:0{}x}", bits, 2 * size_of(type));
}

}  // namespace kerndiff
