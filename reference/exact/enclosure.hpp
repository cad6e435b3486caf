#pragma once

#include <compare>
#include <optional>
#include <span>
#include <string>
#include <utility>

#include "harness/model/scalar.hpp"
#include "reference/exact/functions.hpp"
#include "reference/exact/real.hpp"

namespace kerndiff {

/// An interval that holds a real number, or that number itself. Its ends never have opposite
/// signs, and a NaN is always a point.
class Enclosure {
 public:
  explicit Enclosure(Real point) : low_(std::move(point)) {}
  Enclosure(Real low, Real high) : low_(std::move(low)), high_(std::move(high)) {}

  static Enclosure of_double(double value);
  static Enclosure of_element(ScalarType type, Bits bits);

  bool is_point() const { return !high_; }
  /// Whether it takes more precision to tell if the number is whole.
  bool may_be_whole() const;
  mpfr_srcptr low() const { return low_; }
  mpfr_srcptr high() const { return high_ ? *high_ : low_; }

 private:
  Real low_;
  std::optional<Real> high_;
};

/// Interval arithmetic at one of the `precisions`. What that cannot settle throws Undecided.
///
/// No precision proves that sin(pi) is 0 or that 1/3*3 is 1. So at the last one, an interval that
/// still surrounds a number of half as many bits is taken to be that number.
class Arithmetic {
 public:
  /// `type` is the float type that nextafter steps in.
  Arithmetic(mpfr_prec_t precision, ScalarType type) : precision_(precision), type_(type) {}

  bool is_last_resort() const { return precision_ == precisions.back(); }

  /// A decimal or hexadecimal number without a sign.
  Enclosure literal(const std::string& text) const;
  Enclosure pi() const;
  Enclosure apply(const MathFunction& function, std::span<const Enclosure> operands) const;
  std::partial_ordering compare(const Enclosure& left, const Enclosure& right) const;

 private:
  Enclosure apply_at(const MathFunction& function, Operands point) const;
  void require_narrow(std::span<const Enclosure> operands) const;
  Enclosure settle(Enclosure value) const;

  mpfr_prec_t precision_;
  ScalarType type_;
};

/// Calls `attempt` with ever more precise arithmetic until it no longer throws Undecided.
template <class Attempt>
auto with_enough_precision(ScalarType type, const Attempt& attempt)
    -> std::optional<std::invoke_result_t<Attempt, Arithmetic>> {
  for (const mpfr_prec_t precision : precisions) {
    try {
      return attempt(Arithmetic(precision, type));
    } catch (const Undecided&) {
      continue;
    }
  }
  return std::nullopt;
}

}  // namespace kerndiff
