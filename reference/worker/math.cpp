// The runtime's arithmetic.

#include <fmt/format.h>

#include <cmath>
#include <unordered_map>
#include <vector>

#include "reference/exact/rounding.hpp"
#include "reference/shim/runtime.hpp"
#include "reference/worker/report.hpp"

namespace kerndiff {
namespace {

/// The relative error that the host's double functions are trusted to stay within: some thousand
/// times what they document.
constexpr double estimate_margin = 0x1p-40;

/// IEEE 754 has the host round these correctly, to the nearest double.
std::optional<double> basic_operation(std::string_view name, const double* operands) {
  if (name == "fma") {
    return std::fma(operands[0], operands[1], operands[2]);
  }
  if (name == "*" || name == "/") {
    return name == "*" ? operands[0] * operands[1] : operands[0] / operands[1];
  }
  return name == "sqrt" ? std::optional(std::sqrt(operands[0])) : std::nullopt;
}

/// The host's value of a common function, which costs a hundredth of MPFR's. NaN for any other.
double estimate(std::string_view name, const double* operands) {
  static const std::unordered_map<std::string_view, double (*)(double)> unary{
      {"acos", std::acos},   {"acosh", std::acosh}, {"asin", std::asin},   {"asinh", std::asinh},
      {"atan", std::atan},   {"atanh", std::atanh}, {"cbrt", std::cbrt},   {"cos", std::cos},
      {"cosh", std::cosh},   {"erf", std::erf},     {"erfc", std::erfc},   {"exp", std::exp},
      {"exp10", ::exp10},    {"exp2", std::exp2},   {"expm1", std::expm1}, {"log", std::log},
      {"log10", std::log10}, {"log1p", std::log1p}, {"log2", std::log2},   {"sin", std::sin},
      {"sinh", std::sinh},   {"sqrt", std::sqrt},   {"tan", std::tan},     {"tanh", std::tanh}};
  static const std::unordered_map<std::string_view, double (*)(double, double)> binary{
      {"atan2", std::atan2}, {"hypot", std::hypot}, {"pow", std::pow}};
  if (const auto row = unary.find(name); row != unary.end()) {
    return row->second(operands[0]);
  }
  if (const auto row = binary.find(name); row != binary.end()) {
    return row->second(operands[0], operands[1]);
  }
  if (const std::optional<double> basic = basic_operation(name, operands)) {
    return *basic;
  }
  return name == "rsqrt" ? 1 / std::sqrt(operands[0]) : NAN;
}

ScalarType type_of(runtime::Format format) {
  constexpr std::array types{ScalarType::f16, ScalarType::bf16, ScalarType::f32, ScalarType::f64};
  return types[static_cast<std::size_t>(format)];
}

double nearest_in(runtime::Format format, double value) {
  return format == runtime::Format::f32
             ? static_cast<float>(value)
             : to_double(type_of(format), from_double(type_of(format), value));
}

/// The correctly rounded result, where the host's own arithmetic settles it. Otherwise NaN.
double quick_result(std::string_view name, const double* operands, runtime::Format format) {
  if (format == runtime::Format::f64) {
    return basic_operation(name, operands).value_or(NAN);
  }
  const double value = estimate(name, operands);
  const double inner = nearest_in(format, value * (1 - estimate_margin));
  return inner == nearest_in(format, value * (1 + estimate_margin)) ? inner : NAN;
}

mpfr_rnd_t direction_of(runtime::Rounding rounding) {
  constexpr std::array directions{MPFR_RNDN, MPFR_RNDZ, MPFR_RNDU, MPFR_RNDD};
  return directions[static_cast<std::size_t>(rounding)];
}

}  // namespace

double runtime::evaluate(const char* function, const double* operands, int count, Format format,
                         Rounding rounding) {
  if (rounding == Rounding::rn) {
    if (const double quick = quick_result(function, operands, format); !std::isnan(quick)) {
      return quick;
    }
  }
  std::vector<Enclosure> points;
  points.reserve(count);
  for (const double operand : std::span(operands, count)) {
    points.push_back(Enclosure::of_double(operand));
  }
  const MathFunction& row = *find_function(function);
  const ScalarType type = type_of(format);
  const auto value = with_enough_precision(type, [&](const Arithmetic& arithmetic) {
    return round_to_float(arithmetic, arithmetic.apply(row, points), type, direction_of(rounding));
  });
  if (!value) {
    report_problem(ReferenceProblem::Kind::cannot_run,
                   fmt::format("the host build cannot compute {}({}); state it with `expected`",
                               function, fmt::join(operands, operands + count, ", ")));
  }
  return *value;
}

double runtime::narrow(long double value, Format format, Rounding rounding) {
  if (const auto as_double = static_cast<double>(value);
      rounding == Rounding::rn && as_double == value && std::isfinite(as_double)) {
    return nearest_in(format, as_double);
  }
  Real point(precisions.front());
  mpfr_set_ld(point, value, MPFR_RNDN);
  const ScalarType type = type_of(format);
  return round_to_float(Arithmetic(precisions.front(), type), Enclosure(std::move(point)), type,
                        direction_of(rounding));
}

unsigned short runtime::encode(double value, Format format) {
  constexpr Bits canonical_nan = 0x7fff;
  return static_cast<unsigned short>(std::isnan(value) ? canonical_nan
                                                       : from_double(type_of(format), value));
}

float runtime::decode(unsigned short bits, Format format) {
  return static_cast<float>(to_double(type_of(format), bits));
}

}  // namespace kerndiff
