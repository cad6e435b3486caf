#include <algorithm>
#include <numbers>

#include "reference/fast/loops.hpp"

namespace kerndiff::fast {
namespace {

using std::numbers::pi;

double sinpi(double x) {
  const double reduced = x - 2 * std::rint(x / 2);
  const double size = std::fabs(reduced);
  const double value = std::sin(pi * (size > 0.5 ? 1 - size : size));
  return std::copysign(value, value == 0 ? x : reduced);
}

double cospi(double x) {
  return std::sin(pi * (0.5 - std::fabs(x - 2 * std::rint(x / 2))));
}

/// An infinite operand outweighs a NaN.
template <bool Reciprocal>
void length(const Block& block) {
  const std::span sums(block.values, block.count);
  std::ranges::fill(sums, 0);
  for (const double* operand : block.operands) {
    for (std::size_t index = 0; index < sums.size(); ++index) {
      const double square = operand[index] * operand[index];
      const bool infinite = (square == infinity) | (sums[index] == infinity);
      sums[index] = infinite ? infinity : sums[index] + square;
    }
  }
  double* radii = block.radii;
  for (std::size_t index = 0; index < sums.size(); ++index) {
    const double root = std::sqrt(sums[index]);
    const Estimate estimate = within_margin(Reciprocal ? 1 / root : root);
    sums[index] = estimate.value;
    radii[index] = estimate.radius;
  }
}

constexpr Kernels norm = Compiled<length<false>>::versions;
constexpr Kernels reciprocal_norm = Compiled<length<true>>::versions;

template <double (*Function)(double)>
constexpr Kernels unary = ordinary<Function>;
template <double (*Function)(double, double)>
constexpr Kernels binary = ordinary<Function>;

constexpr auto table = std::to_array<Formula>({
    {"rsqrt", ordinary<+[](double x) { return 1 / std::sqrt(x); }>},
    {"cbrt", unary<cbrt>},
    {"rcbrt", ordinary<+[](double x) { return 1 / std::cbrt(x); }>},
    {"hypot", norm},
    {"rhypot", reciprocal_norm},
    {"norm3d", norm},
    {"rnorm3d", reciprocal_norm},
    {"norm4d", norm},
    {"rnorm4d", reciprocal_norm},
    {"norm", norm},
    {"rnorm", reciprocal_norm},
    {"exp", unary<exp>, true},
    {"exp2", unary<exp2>, true},
    {"exp10", unary<exp10>, true},
    {"expm1", unary<expm1>, true},
    {"log", unary<log>},
    {"log2", unary<log2>},
    {"log10", unary<log10>},
    {"log1p", unary<log1p>},
    {"pow", binary<pow>, true},
    {"sin", unary<sin>},
    {"cos", unary<cos>},
    {"tan", unary<tan>},
    {"sinpi", unary<sinpi>},
    {"cospi", unary<cospi>},
    {"asin", unary<asin>},
    {"acos", unary<acos>},
    {"atan", unary<atan>},
    {"atan2", binary<atan2>},
    {"sinh", unary<sinh>, true},
    {"cosh", unary<cosh>, true},
    {"tanh", unary<tanh>},
    {"asinh", unary<asinh>},
    {"acosh", unary<acosh>},
    {"atanh", unary<atanh>},
});

}  // namespace

std::span<const Formula> elementary_formulas() {
  return table;
}

}  // namespace kerndiff::fast
