#include "harness/judge/distance.hpp"

#include <algorithm>
#include <cmath>

namespace kerndiff {
namespace {

/// Numbers the values of a type in order.
WideInteger rank(ScalarType type, Bits bits) {
  if (!is_float(type)) {
    return to_integer(type, bits);
  }
  const WideInteger magnitude = bits & ~top_bit(type);
  return (bits & top_bit(type)) != 0 ? -magnitude : magnitude;
}

/// A float divided by 2^exponent, with infinity counted as the next power of two.
double scaled(ScalarType type, Bits bits, int exponent) {
  const double value = to_double(type, bits);
  return std::isinf(value)
             ? std::ldexp(std::copysign(1.0, value), format_of(type).max_exponent + 1 - exponent)
             : std::ldexp(value, -exponent);
}

}  // namespace

bool same_value(ScalarType type, Bits first, Bits second) {
  return first == second || (is_nan(type, first) && is_nan(type, second));
}

Bits rank_of(ScalarType type, Bits bits) {
  const Bits sign = is_float(type) || is_signed_integer(type) ? top_bit(type) : 0;
  return is_float(type) && (bits & sign) != 0 ? ~bits & all_bits(type) : bits ^ sign;
}

std::optional<std::uint64_t> ulp_distance(ScalarType type, Bits first, Bits second) {
  if (is_nan(type, first) || is_nan(type, second)) {
    return same_value(type, first, second) ? std::optional<std::uint64_t>(0) : std::nullopt;
  }
  const WideInteger difference = rank(type, first) - rank(type, second);
  return static_cast<std::uint64_t>(difference < 0 ? -difference : difference);
}

double exact_ulp_error(ScalarType type, Bits got, Bits want, const ExactValue& exact) {
  if (got == want && is_infinite(type, want)) {
    return 0;
  }
  return std::fabs(scaled(type, got, exact.ulp_exponent) - scaled(type, want, exact.ulp_exponent) -
                   exact.offset);
}

double absolute_error(ScalarType type, Bits got, Bits want) {
  return is_float(type) ? std::fabs(to_double(type, got) - to_double(type, want))
                        : static_cast<double>(*ulp_distance(type, got, want));
}

bool accepts(const Tolerance& tolerance, ScalarType type, Bits got, Bits want,
             const ExactValue* exact) {
  if (same_value(type, got, want)) {
    return true;
  }
  const std::optional<std::uint64_t> steps = ulp_distance(type, got, want);
  if (!steps || tolerance.kind == Tolerance::Kind::equal_bits) {
    return false;
  }
  if (tolerance.is_absolute_relative()) {
    const double allowed =
        tolerance.absolute + tolerance.relative * std::fabs(to_double(type, want));
    return !is_infinite(type, got) && !is_infinite(type, want) &&
           absolute_error(type, got, want) <= allowed;
  }
  if (is_infinite(type, want)) {
    // The largest number is one step from infinity, but may be any distance from the true value.
    return *steps <= tolerance.ulp && exact != nullptr &&
           exact_ulp_error(type, got, want, *exact) <= static_cast<double>(tolerance.ulp) + 0.5;
  }
  return *steps <= tolerance.ulp;
}

bool accepts(const Rule& rule, const ExpectedBuffer& expected, std::size_t index, Bits got) {
  const Buffer& want = expected.values;
  if (rule.is_exact_at(index)) {
    return got == want[index];
  }
  const Tolerance tolerance = tolerance_of_element(rule, index, expected.allowed_at(index));
  return std::isinf(tolerance.absolute) ||
         accepts(tolerance, want.type, got, want[index], expected.exact_at(index));
}

Tolerance tolerance_of_element(const Rule& rule, std::size_t index, std::optional<double> allowed) {
  if (allowed) {
    return Tolerance::within(*allowed);
  }
  return rule.has_terms() || rule.is_exact_at(index) ? Tolerance{} : rule.tolerance;
}

double allowed_error(const Rule& rule, const ExpectedBuffer& expected, std::size_t index) {
  if (!expected.is_written(index)) {
    return 0;
  }
  if (const std::optional<double> allowed = expected.allowed_at(index)) {
    return *allowed;
  }
  const ScalarType type = expected.values.type;
  const double size = std::fabs(to_double(type, expected.values[index]));
  if (!std::isfinite(size)) {
    return 0;
  }
  double step = 1;
  if (is_float(type)) {
    const FloatFormat format = format_of(type);
    step = std::ldexp(1, std::max(std::ilogb(size), format.min_exponent()) - format.fraction_bits);
  }
  const Tolerance tolerance = tolerance_of_element(rule, index, std::nullopt);
  return tolerance.absolute + tolerance.relative * size + static_cast<double>(tolerance.ulp) * step;
}

}  // namespace kerndiff
