#include "reference/exact/enclosure.hpp"

#include <algorithm>
#include <array>
#include <vector>

namespace kerndiff {
namespace {

constexpr mpfr_prec_t element_precision = 64;

/// Reducing the argument of a wavy function takes as many bits as its exponent.
constexpr mpfr_exp_t highest_wavy_exponent = 1 << 14;

Enclosure around(Real value, Side side) {
  if (side == Side::exact) {
    return Enclosure(std::move(value));
  }
  Real high = value;
  if (side != Side::above) {
    mpfr_nextbelow(value);
  }
  if (side != Side::below) {
    mpfr_nextabove(high);
  }
  return {std::move(value), std::move(high)};
}

bool is_nan(const Enclosure& value) {
  return mpfr_nan_p(value.low());
}

Enclosure hull(const Enclosure& one, const Enclosure& other, mpfr_prec_t precision) {
  if (is_nan(one) != is_nan(other)) {
    throw Undecided{};
  }
  Real low(precision);
  Real high(precision);
  mpfr_min(low, one.low(), other.low(), MPFR_RNDD);
  mpfr_max(high, one.high(), other.high(), MPFR_RNDU);
  // The total order tells -0 from +0.
  if (is_nan(one) || mpfr_total_order_p(high, low) != 0) {
    return Enclosure(std::move(low));
  }
  return {std::move(low), std::move(high)};
}

}  // namespace

Enclosure Enclosure::of_double(double value) {
  return of_element(ScalarType::f64, from_double(ScalarType::f64, value));
}

Enclosure Enclosure::of_element(ScalarType type, Bits bits) {
  Real point(element_precision);
  if (is_float(type)) {
    mpfr_set_d(point, to_double(type, bits), MPFR_RNDN);
    // Only a NaN needs this.
    mpfr_setsign(point, point, (bits & top_bit(type)) != 0, MPFR_RNDN);
  } else if (is_signed_integer(type)) {
    mpfr_set_sj(point, static_cast<std::int64_t>(to_integer(type, bits)), MPFR_RNDN);
  } else {
    mpfr_set_uj(point, bits, MPFR_RNDN);
  }
  return Enclosure(std::move(point));
}

bool Enclosure::may_be_whole() const {
  if (is_point()) {
    return false;
  }
  Real ceiling = low_;
  mpfr_ceil(ceiling, ceiling);
  return mpfr_lessequal_p(ceiling, high()) != 0;
}

Enclosure Arithmetic::literal(const std::string& text) const {
  Real value(precision_);
  const int error = mpfr_strtofr(value, text.c_str(), nullptr, 0, MPFR_RNDD);
  return around(std::move(value), error == 0 ? Side::exact : Side::above);
}

Enclosure Arithmetic::pi() const {
  Real value(precision_);
  mpfr_const_pi(value, MPFR_RNDD);
  return around(std::move(value), Side::above);
}

/// A function that is monotonic over a box has its extremes in the corners.
Enclosure Arithmetic::apply(const MathFunction& function,
                            std::span<const Enclosure> operands) const {
  if (function.shape == MathFunction::Shape::wavy) {
    require_narrow(operands);
  }
  std::vector<mpfr_srcptr> corner(operands.size());
  std::ranges::transform(operands, corner.begin(), &Enclosure::low);
  // Counts in binary, with an operand's two ends for digits.
  const auto next_corner = [&] {
    for (std::size_t index = 0; index < operands.size(); ++index) {
      if (corner[index] != operands[index].high()) {
        corner[index] = operands[index].high();
        return true;
      }
      corner[index] = operands[index].low();
    }
    return false;
  };
  Enclosure result = apply_at(function, corner);
  while (next_corner()) {
    result = hull(result, apply_at(function, corner), precision_);
  }
  // A negative number has powers only at whole exponents, which lie between the corners.
  if (is_nan(result) && !is_last_resort() && operands.back().may_be_whole()) {
    throw Undecided{};
  }
  return settle(std::move(result));
}

std::partial_ordering Arithmetic::compare(const Enclosure& left, const Enclosure& right) const {
  if (is_nan(left) || is_nan(right)) {
    return std::partial_ordering::unordered;
  }
  const int highest = mpfr_cmp(left.high(), right.low());
  const int lowest = mpfr_cmp(left.low(), right.high());
  if (highest < 0 || lowest > 0 || highest == lowest) {
    return highest <=> 0;
  }
  if (!is_last_resort()) {
    throw Undecided{};
  }
  // Ends that merely touch were rounded outward, so they are not the values themselves.
  if (highest == 0 || lowest == 0) {
    return highest + lowest <=> 0;
  }
  require_narrow(std::array{left, right});
  return std::partial_ordering::equivalent;
}

Enclosure Arithmetic::apply_at(const MathFunction& function, Operands point) const {
  Real value(precision_);
  const Side side = function.compute({value, point, type_});
  return around(std::move(value), side);
}

/// Waves are no shorter than 1, or than the smallest operand. Over an interval that is half the
/// precision narrower still, a crest rises above both ends by less than a last place.
void Arithmetic::require_narrow(std::span<const Enclosure> operands) const {
  mpfr_exp_t wave_exponent = 0;
  for (const Enclosure& operand : operands) {
    const mpfr_exp_t exponent = mpfr_regular_p(operand.low()) ? mpfr_get_exp(operand.low()) : 0;
    if (exponent > highest_wavy_exponent) {
      throw Undecided{};
    }
    wave_exponent = std::min(wave_exponent, exponent);
  }
  for (const Enclosure& operand : operands) {
    if (!operand.is_point()) {
      Real width(element_precision);
      mpfr_sub(width, operand.high(), operand.low(), MPFR_RNDU);
      if (mpfr_cmp_ui_2exp(width, 1, wave_exponent - precision_ / 2) > 0) {
        throw Undecided{};
      }
    }
  }
}

Enclosure Arithmetic::settle(Enclosure value) const {
  if (value.is_point()) {
    return value;
  }
  if (mpfr_sgn(value.low()) < 0 && mpfr_sgn(value.high()) > 0) {
    const bool vanishes = is_last_resort() &&
                          mpfr_cmp_si_2exp(value.low(), -1, -precision_ / 2) > 0 &&
                          mpfr_cmp_si_2exp(value.high(), 1, -precision_ / 2) < 0;
    if (!vanishes) {
      throw Undecided{};
    }
    return Enclosure::of_double(0);
  }
  if (is_last_resort()) {
    Real above_low(precision_ / 2);
    Real below_high(precision_ / 2);
    const bool ends_are_long = mpfr_set(above_low, value.low(), MPFR_RNDU) != 0 &&
                               mpfr_set(below_high, value.high(), MPFR_RNDD) != 0;
    if (ends_are_long && mpfr_equal_p(above_low, below_high) != 0) {
      return Enclosure(std::move(above_low));
    }
  }
  return value;
}

}  // namespace kerndiff
