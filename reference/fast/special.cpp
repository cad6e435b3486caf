#include <algorithm>
#include <boost/math/special_functions/erf.hpp>
#include <numbers>

#include "reference/fast/loops.hpp"

namespace kerndiff::fast {
namespace {

using std::numbers::inv_sqrtpi;
using std::numbers::pi;
using std::numbers::sqrt2;

using InDouble = boost::math::policies::policy<boost::math::policies::promote_double<false>>;

/// 1 + ratio(1) + ratio(1) ratio(2) + ..., until a term no longer counts.
double series(const auto& ratio) {
  double term = 1;
  double sum = 1;
  for (double k = 1; std::fabs(term) > sum * 0x1p-55; ++k) {
    term *= ratio(k);
    sum += term;
  }
  return sum;
}

double erfcx(double x) {
  const double square = x * x;
  if (x > 20) {
    return series([&](double k) { return (0.5 - k) / square; }) * inv_sqrtpi / x;
  }
  // The exponential would magnify the square's rounding error.
  return x < -27 ? infinity : std::exp(square) * (1 + std::fma(x, x, -square)) * std::erfc(x);
}

double normcdf(double x) {
  constexpr double root_half = sqrt2 / 2;
  constexpr double root_half_rest = -0x1.bdd3413b26456p-55;
  const double scaled = -x * root_half;
  const double plain = std::erfc(scaled) / 2;
  if (!(x < -1 && x > -40)) {
    return plain;
  }
  // The tail falls so steeply that the rounding of its argument counts.
  const double rest = std::fma(-x, root_half, -scaled) - x * root_half_rest;
  return plain - rest * inv_sqrtpi * std::exp(-scaled * scaled);
}

double erfinv(double x) {
  if (std::fabs(x) < 1) {
    return std::copysign(boost::math::erf_inv(x, InDouble()), x);
  }
  return std::fabs(x) == 1 ? x * infinity : not_a_number;
}

double erfcinv(double x) {
  if (x > 0 && x < 2) {
    return x == 1 ? 0 : boost::math::erfc_inv(x, InDouble());
  }
  return x == 0 || x == 2 ? (1 - x) * infinity : not_a_number;
}

double normcdfinv(double x) {
  return x == 0.5 ? 0 : -sqrt2 * erfcinv(2 * x);
}

/// Its zeros at 1 and 2 are exact, and those below -2 are not.
Estimate log_gamma(double x) {
  int sign = 0;
  const double value = lgamma_r(x, &sign);
  const Estimate estimate = within_margin(value);
  return x < -2 && std::fabs(value) < 1 ? Estimate{value, estimate.radius + margin / 16} : estimate;
}

/// Next to a zero, the error follows the height of the waves, which begin where |x| passes the
/// order.
Estimate among_waves(double order, double x, double value) {
  Estimate estimate = within_margin(value);
  if (std::fabs(x) > std::max(order, 0.5) && estimate.radius > 0) {
    estimate.radius += margin / 16 * std::sqrt((1 + order) / std::fabs(x));
  }
  estimate.radius *= std::max(1.0, order / 64);
  return estimate;
}

template <auto Function>
Estimate bessel(double order, double x) {
  constexpr double highest_order = 1024;
  order = std::trunc(order);
  if (!(order >= 0 && order <= highest_order)) {
    return {not_a_number, order > 0 ? infinity : 0};
  }
  const double value = Function(static_cast<int>(order), x);
  return among_waves(order, x, std::isinf(x) ? std::fabs(value) : value);
}

double bessel_i(double order, double x) {
  const double size = std::fabs(x);
  double value = size > 700 ? infinity : not_a_number;
  if (size < 25) {
    const double quarter_square = x * x / 4;
    value = series([&](double k) { return quarter_square / (k * (k + order)); });
    value *= order == 1 ? size / 2 : 1;
  } else if (size <= 700) {
    const auto ratio = [&](double k) {
      return ((2 * k - 1) * (2 * k - 1) - 4 * order * order) / (8 * k * size);
    };
    value = std::exp(size) / std::sqrt(2 * pi * size) * series(ratio);
  }
  return order == 1 ? std::copysign(value, x) : value;
}

template <double (*Function)(double)>
constexpr Kernels unary = ordinary<Function>;

constexpr auto table = std::to_array<Formula>({
    {"erf", unary<erf>},
    {"erfc", unary<erfc>, true},
    {"erfcx", unary<erfcx>, true},
    {"erfinv", unary<erfinv>},
    {"erfcinv", unary<erfcinv>},
    {"normcdf", unary<normcdf>, true},
    {"normcdfinv", unary<normcdfinv>},
    {"tgamma", unary<tgamma>, true},
    {"lgamma", stated<log_gamma>},
    {"j0", stated<+[](double x) { return among_waves(0, x, j0(x)); }>},
    {"j1", stated<+[](double x) { return among_waves(1, x, j1(x)); }>},
    {"jn", stated<bessel<jn>>, true},
    {"y0", stated<+[](double x) { return among_waves(0, x, y0(x)); }>},
    {"y1", stated<+[](double x) { return among_waves(1, x, y1(x)); }>},
    {"yn", stated<bessel<yn>>, true},
    {"cyl_bessel_i0", unary<+[](double x) { return bessel_i(0, x); }>, true},
    {"cyl_bessel_i1", unary<+[](double x) { return bessel_i(1, x); }>, true},
});

}  // namespace

std::span<const Formula> special_formulas() {
  return table;
}

}  // namespace kerndiff::fast
