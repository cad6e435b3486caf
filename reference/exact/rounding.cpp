#include "reference/exact/rounding.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

namespace kerndiff {
namespace {

/// ExactValue::offset is right to this many bits.
constexpr int offset_bits = 40;

int ulp_exponent(mpfr_srcptr x, FloatFormat format) {
  mpfr_exp_t exponent = mpfr_inf_p(x) ? format.max_exponent : format.min_exponent();
  if (mpfr_regular_p(x)) {
    exponent =
        std::clamp<mpfr_exp_t>(mpfr_get_exp(x) - 1, format.min_exponent(), format.max_exponent);
  }
  return static_cast<int>(exponent) - format.fraction_bits;
}

/// How many of its own ULPs make the value one step past the largest number.
double steps_to_overflow(FloatFormat format) {
  return std::ldexp(1.0, format.fraction_bits + 1) - (format.has_infinity ? 0 : 1);
}

double round_point(mpfr_srcptr x, FloatFormat format, mpfr_rnd_t direction) {
  if (!mpfr_regular_p(x)) {
    return mpfr_get_d(x, direction);
  }
  const int exponent = ulp_exponent(x, format);
  Real scaled(mpfr_get_prec(x));
  mpfr_mul_2si(scaled, x, -exponent, MPFR_RNDA);
  mpfr_rint(scaled, scaled, direction);
  double steps = mpfr_get_d(scaled, MPFR_RNDN);
  const bool overflows = exponent == format.max_exponent - format.fraction_bits &&
                         std::fabs(steps) >= steps_to_overflow(format);
  if (overflows) {
    const bool inward = direction == MPFR_RNDZ || direction == (steps > 0 ? MPFR_RNDD : MPFR_RNDU);
    steps = std::copysign(inward ? steps_to_overflow(format) - 1 : INFINITY, steps);
  }
  return std::ldexp(steps, exponent);
}

/// `end`, moved toward `other` by less than any rounding step.
Real just_inside(mpfr_srcptr end, mpfr_srcptr other) {
  Real moved(2 * precisions.back());
  mpfr_set(moved, end, MPFR_RNDN);
  mpfr_nexttoward(moved, other);
  return moved;
}

}  // namespace

double round_to_float(const Arithmetic& arithmetic, const Enclosure& value, ScalarType type,
                      mpfr_rnd_t direction) {
  const auto round = [&](mpfr_srcptr x) { return round_point(x, format_of(type), direction); };
  if (value.is_point()) {
    return round(value.low());
  }
  // An end was rounded outward, so one that still sits on a tie is not the value itself.
  const bool open = arithmetic.is_last_resort();
  const double low = open ? round(just_inside(value.low(), value.high())) : round(value.low());
  const double high = open ? round(just_inside(value.high(), value.low())) : round(value.high());
  if (std::bit_cast<Bits>(low) != std::bit_cast<Bits>(high)) {
    throw Undecided{};
  }
  return low;
}

ExactValue locate(const Enclosure& value, ScalarType type, double rounded) {
  const FloatFormat format = format_of(type);
  Real exact(mpfr_get_prec(value.low()) + 2);
  const bool is_rounded = value.is_point() ? !mpfr_number_p(value.low())
                                           : mpfr_cmp_d(value.low(), rounded) < 0 &&
                                                 mpfr_cmp_d(value.high(), rounded) > 0;
  if (is_rounded) {
    mpfr_set_d(exact, rounded, MPFR_RNDN);
  } else {
    mpfr_add(exact, value.low(), value.high(), MPFR_RNDN);
    mpfr_div_2ui(exact, exact, 1, MPFR_RNDN);
  }
  const int exponent = ulp_exponent(exact, format);
  if (!value.is_point() && std::isfinite(rounded)) {
    Real width(offset_bits);
    mpfr_sub(width, value.high(), value.low(), MPFR_RNDU);
    if (mpfr_cmp_ui_2exp(width, 1, exponent - offset_bits) > 0) {
      throw Undecided{};
    }
  }
  if (is_rounded) {
    return {std::isinf(rounded) ? rounded : 0, exponent};
  }
  const double limit = steps_to_overflow(format);
  mpfr_mul_2si(exact, exact, -exponent, MPFR_RNDN);
  mpfr_sub_d(exact, exact, std::clamp(std::ldexp(rounded, -exponent), -limit, limit), MPFR_RNDN);
  return {mpfr_get_d(exact, MPFR_RNDN), exponent};
}

std::optional<Bits> to_whole_number(const Enclosure& value, bool saturate) {
  if (value.may_be_whole()) {
    throw Undecided{};
  }
  if (mpfr_integer_p(value.low()) == 0) {
    return std::nullopt;
  }
  if (saturate) {
    return mpfr_get_sj(value.low(), MPFR_RNDZ);
  }
  // The fraction of |value| / 2^64 holds the low 64 bits.
  Real whole(mpfr_get_prec(value.low()));
  mpfr_abs(whole, value.low(), MPFR_RNDN);
  mpfr_div_2ui(whole, whole, 64, MPFR_RNDN);
  mpfr_frac(whole, whole, MPFR_RNDN);
  mpfr_mul_2ui(whole, whole, 64, MPFR_RNDN);
  const Bits magnitude = mpfr_get_uj(whole, MPFR_RNDZ);
  return mpfr_sgn(value.low()) < 0 ? -magnitude : magnitude;
}

}  // namespace kerndiff
