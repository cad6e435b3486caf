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

using Estimate = double (*)(double);

/// The relative error that the host's double functions are trusted to stay within: some thousand
/// times what they document.
constexpr double estimate_margin = 0x1p-40;

/// Common functions that the host computes a hundred times faster than MPFR.
Estimate estimate_of(std::string_view name) {
  static const std::unordered_map<std::string_view, Estimate> estimates{
      {"acos", std::acos},
      {"acosh", std::acosh},
      {"asin", std::asin},
      {"asinh", std::asinh},
      {"atan", std::atan},
      {"atanh", std::atanh},
      {"cbrt", std::cbrt},
      {"cos", std::cos},
      {"cosh", std::cosh},
      {"erf", std::erf},
      {"erfc", std::erfc},
      {"exp", std::exp},
      {"exp2", std::exp2},
      {"expm1", std::expm1},
      {"log", std::log},
      {"log10", std::log10},
      {"log1p", std::log1p},
      {"log2", std::log2},
      {"sin", std::sin},
      {"sinh", std::sinh},
      {"tan", std::tan},
      {"tanh", std::tanh},
      {"rsqrt", [](double x) { return 1 / std::sqrt(x); }}};
  const auto found = estimates.find(name);
  return found == estimates.end() ? nullptr : found->second;
}

/// The correctly rounded float, if the estimate's error cannot change it.
std::optional<float> round_estimate(std::string_view name, double operand) {
  const Estimate estimate = estimate_of(name);
  if (estimate == nullptr) {
    return std::nullopt;
  }
  const double value = estimate(operand);
  const auto inner = static_cast<float>(value * (1 - estimate_margin));
  const auto outer = static_cast<float>(value * (1 + estimate_margin));
  return inner == outer ? std::optional(inner) : std::nullopt;
}

ScalarType type_of(runtime::Format format) {
  constexpr std::array types{ScalarType::f16, ScalarType::bf16, ScalarType::f32, ScalarType::f64};
  return types[static_cast<std::size_t>(format)];
}

mpfr_rnd_t direction_of(runtime::Rounding rounding) {
  constexpr std::array directions{MPFR_RNDN, MPFR_RNDZ, MPFR_RNDU, MPFR_RNDD};
  return directions[static_cast<std::size_t>(rounding)];
}

}  // namespace

double runtime::evaluate(const char* function, const double* operands, int count, Format format,
                         Rounding rounding) {
  if (format == Format::f32 && rounding == Rounding::rn) {
    if (const std::optional<float> quick = round_estimate(function, operands[0])) {
      return *quick;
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
    report_problem(fmt::format("the host build cannot compute {}({}); state it with `expected`",
                               function, fmt::join(operands, operands + count, ", ")));
  }
  return *value;
}

double runtime::narrow(long double value, Format format, Rounding rounding) {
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
