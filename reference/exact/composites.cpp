#include "reference/exact/composites.hpp"

#include <boost/multiprecision/mpfr.hpp>
#include <cmath>
#include <limits>
#include <numbers>

namespace kerndiff {
namespace {

namespace multiprecision = boost::multiprecision;

// The formulas are templates, and the inverses also run in double for a starting point.
using std::abs;
using std::erf;
using std::erfc;
using std::exp;
using std::log;
using std::sqrt;

/// No formula here loses more than about 32 bits, which squaring an argument of erfc can cost.
constexpr int guard_bits = 64;

/// Boost counts precision in decimal digits.
template <mpfr_prec_t Precision>
using Guarded = multiprecision::number<
    multiprecision::mpfr_float_backend<(Precision + guard_bits) * 302 / 1000>,
    multiprecision::et_off>;

template <class Number>
using Traits = std::numeric_limits<Number>;

template <class Number>
Number pi() {
  if constexpr (std::is_same_v<Number, double>) {
    return std::numbers::pi;
  } else {
    Number value;
    mpfr_const_pi(value.backend().data(), MPFR_RNDN);
    return value;
  }
}

/// 1 + ratio(1) + ratio(1) ratio(2) + ..., until a term no longer counts.
template <class Number>
Number series(const auto& ratio) {
  Number term = 1;
  Number sum = 1;
  for (long k = 1; abs(term) > sum * Traits<Number>::epsilon(); ++k) {
    term *= ratio(k);
    sum += term;
  }
  return sum;
}

/// Newton's method. A step squares the error, so the last one need only be half as small.
template <class Number>
Number refine(Number x, const auto& correction) {
  const Number tolerance = sqrt(Traits<Number>::epsilon());
  Number step = 0;
  do {
    step = correction(x);
    x -= step;
  } while (abs(step) > abs(x) * tolerance);
  return x;
}

/// x less its nearest even integer, exactly.
template <class Number>
Number half_turns(const Number& x) {
  Number reduced = 2;
  mpfr_remainder(reduced.backend().data(), x.backend().data(), reduced.backend().data(), MPFR_RNDN);
  return reduced;
}

template <class Number>
Number sinpi(const Number& x) {
  const Number reduced = half_turns(x);
  const Number size = abs(reduced);
  if (size == 0 || size == 1) {
    return copysign(Number(0), x);
  }
  return copysign(sin(pi<Number>() * (size > 0.5 ? 1 - size : size)), reduced);
}

template <class Number>
Number cospi(const Number& x) {
  return sin(pi<Number>() * (Number(0.5) - abs(half_turns(x))));
}

template <class Number>
Number norm(Operands operands) {
  Number length = 0;
  for (const mpfr_srcptr operand : operands) {
    mpfr_hypot(length.backend().data(), length.backend().data(), operand, MPFR_RNDN);
  }
  return length;
}

template <class Number>
Number erfcx(const Number& x) {
  const Number square = x * x;
  // The asymptotic series gets as close as exp(-x^2), and needs nothing that can overflow.
  if (x > 0 && square > Traits<Number>::digits) {
    const auto ratio = [&](long k) { return Number(0.5 - static_cast<double>(k)) / square; };
    return series<Number>(ratio) / (x * sqrt(pi<Number>()));
  }
  return exp(square) * erfc(x);
}

/// Solves erf(x) = y for |y| <= 1/2.
template <class Number>
Number solve_erf(const Number& y, const Number& start) {
  const Number scale = sqrt(pi<Number>()) / 2;
  return refine(start, [&](const Number& x) { return (erf(x) - y) * exp(x * x) * scale; });
}

/// Solves log(erfc(x)) = log_y for y < 1/2. That function is concave, so any start converges.
template <class Number>
Number solve_log_erfc(const Number& log_y, const Number& start) {
  const Number scale = sqrt(pi<Number>()) / 2;
  return refine(start, [&](const Number& x) {
    const Number scaled = erfcx(x);
    return (log_y + x * x - log(scaled)) * scaled * scale;
  });
}

template <class Number>
Number erfcinv(const Number& y);

template <class Number>
Number erfinv(const Number& y) {
  if (y == 0) {
    return y;
  }
  if (abs(y) > 0.5) {
    return copysign(erfcinv<Number>(1 - abs(y)), y);
  }
  const auto rough = static_cast<double>(y);
  return solve_erf(y, std::isnormal(rough) ? Number(solve_erf(rough, rough)) : y);
}

template <class Number>
Number erfcinv(const Number& y) {
  if (y > 1.5) {
    return -erfcinv<Number>(2 - y);
  }
  if (y >= 0.5) {
    return erfinv<Number>(Number(1) - y);
  }
  if (y == 0) {
    return Traits<Number>::infinity();
  }
  const Number log_y = log(y);
  const auto rough = static_cast<double>(log_y);
  return solve_log_erfc(log_y, Number(solve_log_erfc(rough, sqrt(-rough))));
}

/// The modified Bessel function of the first kind, of order 0 or 1.
template <class Number>
Number bessel_i(long order, const Number& x) {
  const Number size = abs(x);
  Number value = size;
  if (size <= Traits<Number>::digits) {
    const Number quarter_square = x * x / 4;
    value = series<Number>([&](long k) { return quarter_square / (k * (k + order)); });
    value *= order == 1 ? size / 2 : Number(1);
  } else if (isfinite(size)) {
    // The asymptotic series gets as close as exp(-2|x|).
    const auto ratio = [&](long k) {
      return Number((2 * k - 1) * (2 * k - 1) - 4 * order * order) / (size * 8 * k);
    };
    value = exp(size) / sqrt(2 * pi<Number>() * size) * series<Number>(ratio);
  }
  return order == 1 ? copysign(value, x) : value;
}

template <class Number>
Number evaluate(Composite function, Operands operands) {
  Number x;
  mpfr_set(x.backend().data(), operands[0], MPFR_RNDN);
  switch (function) {
    case Composite::sinpi:
      return sinpi(x);
    case Composite::cospi:
      return cospi(x);
    case Composite::rcbrt:
      mpfr_cbrt(x.backend().data(), operands[0], MPFR_RNDN);
      return 1 / x;
    case Composite::norm:
      return norm<Number>(operands);
    case Composite::rnorm:
      return 1 / norm<Number>(operands);
    case Composite::erfcx:
      return erfcx(x);
    case Composite::erfinv:
      return erfinv(x);
    case Composite::erfcinv:
      return erfcinv(x);
    case Composite::normcdf:
      return erfc(-x / sqrt(Number(2))) / 2;
    case Composite::normcdfinv:
      return x == 0.5 ? Number(0) : -sqrt(Number(2)) * erfcinv<Number>(2 * x);
    case Composite::bessel_i0:
      return bessel_i(0, x);
    case Composite::bessel_i1:
      return bessel_i(1, x);
  }
  return Traits<Number>::quiet_NaN();
}

template <mpfr_prec_t Precision>
void approximate_at(Composite function, mpfr_ptr result, Operands operands) {
  const auto value = evaluate<Guarded<Precision>>(function, operands);
  mpfr_set(result, value.backend().data(), MPFR_RNDN);
}

}  // namespace

void approximate(Composite function, mpfr_ptr result, Operands operands) {
  if (mpfr_get_prec(result) <= precisions[0]) {
    approximate_at<precisions[0]>(function, result, operands);
  } else if (mpfr_get_prec(result) <= precisions[1]) {
    approximate_at<precisions[1]>(function, result, operands);
  } else {
    approximate_at<precisions[2]>(function, result, operands);
  }
}

}  // namespace kerndiff
