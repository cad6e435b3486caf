#include "tests/reference/fast_support.hpp"

#include <fmt/format.h>

#include <bit>
#include <cfloat>
#include <cmath>
#include <numbers>
#include <random>

#include "reference/exact/rounding.hpp"

namespace kerndiff {
namespace {

/// Whether an enclosure holds the value, or lies beyond the range where the value may stand for it.
bool is_exactly(const Enclosure& exact, double value) {
  const double low = mpfr_get_d(exact.low(), MPFR_RNDD);
  const double high = mpfr_get_d(exact.high(), MPFR_RNDU);
  const double rough = mpfr_get_d(exact.low(), MPFR_RNDN);
  if (identical(low, value) && identical(high, value)) {
    return true;
  }
  const bool beyond = (std::isinf(value) && std::fabs(rough) > 0x1p999) ||
                      (value == 0 && std::fabs(rough) < 0x1p-999);
  return beyond && std::signbit(rough) == std::signbit(value);
}

bool is_rounded_to_odd(const Arithmetic& arithmetic, const Enclosure& exact, double value) {
  const double below = round_to_float(arithmetic, exact, ScalarType::f64, MPFR_RNDD);
  const double above = round_to_float(arithmetic, exact, ScalarType::f64, MPFR_RNDU);
  return below != above && value == (std::bit_cast<Bits>(below) % 2 == 1 ? below : above);
}

double distance(mpfr_srcptr exact, double value) {
  Real difference(DBL_MANT_DIG);
  mpfr_sub_d(difference, exact, value, MPFR_RNDA);
  return mpfr_nan_p(difference) ? infinity : std::fabs(mpfr_get_d(difference, MPFR_RNDA));
}

}  // namespace

bool identical(double one, double other) {
  return std::isnan(one) ? std::isnan(other)
                         : one == other && std::signbit(one) == std::signbit(other);
}

Expression parse_over_xyzw(std::string_view text) {
  std::vector<BufferSpec> arguments;
  for (const char* name : {"x", "y", "z", "w"}) {
    arguments.push_back({.name = name, .count = 1, .input = Buffer::filled(ScalarType::f32, 1)});
  }
  return parse_expression(text, arguments, 1);
}

Expression call_of(const MathFunction& function) {
  Expression call = parse_over_xyzw("norm(x, y, z, w)");
  call.function = &function;
  call.operands.resize(function.arity == MathFunction::any_arity ? 3 : function.arity);
  return call;
}

std::vector<Instructions> usable_instructions() {
  if (best_instructions() == Instructions::portable) {
    return {Instructions::portable};
  }
  return {Instructions::portable, best_instructions()};
}

double share_of_radius(const Expression& call, std::span<const double> operands, double value,
                       double radius) {
  if (radius == infinity) {
    return 0;
  }
  std::vector<Enclosure> points;
  for (const double operand : operands) {
    points.push_back(Enclosure::of_double(operand));
  }
  const auto share = [&](const Arithmetic& arithmetic) {
    const Enclosure exact = arithmetic.apply(*call.function, points);
    if (radius > 0) {
      return std::max(distance(exact.low(), value), distance(exact.high(), value)) / radius;
    }
    const bool holds = radius == rounded_to_odd ? is_rounded_to_odd(arithmetic, exact, value)
                                                : radius == 0 && is_exactly(exact, value);
    return holds ? 0 : infinity;
  };
  return with_enough_precision(ScalarType::f32, share).value_or(infinity);
}

testing::AssertionResult has_room(const Expression& call, const Numbers& operands, double value,
                                  double radius) {
  const double share = share_of_radius(call, operands, value, radius);
  if (share <= allowed_share) {
    return testing::AssertionSuccess();
  }
  return testing::AssertionFailure()
         << fmt::format("{}({}) is given as {} with radius {}, and uses {} of that",
                        call.function->name, fmt::join(operands, ", "), value, radius, share);
}

bool needs_exact_tier(double value, double radius) {
  return radius == infinity || (radius > 0 && !identical(static_cast<float>(value - radius),
                                                         static_cast<float>(value + radius)));
}

Numbers hard_places() {
  using std::numbers::pi;
  const std::vector<Numbers> groups{
      {0,      0.25,     0.5,      1,        1.5,     2,        2.5,    3,
       10,     0x1p-149, 0x1p-126, 0x1p-100, 0x1p-27, 0x1p22,   0x1p23, 0x1p24,
       0x1p28, 0x1p31,   0x1p52,   0x1p63,   FLT_MAX, infinity, NAN},
      // Multiples of pi / 2, and the float that is closest to one.
      {pi / 4, pi / 2, pi, 100 * pi, 0x1.f37c8ap95},
      // Zeros of j0, j1, y0, y1 and lgamma, and the turning point of tgamma.
      {2.4048255577, 5.5200781103, 3.8317059702, 0.8935769663, 3.9576784193, 2.1971413260,
       2.4570247382, 2.7476826467, 3.1435808883, 3.9552942849, 1.4616321450},
      // Where results leave the range of float, or of double.
      {9.3, 10.05, 14.2,  26.2, 26.6,  27.2,  35.04, 37.5,  38.5,  45.2, 88.72, 103.97, 128,
       150, 171.6, 184.5, 301,  308.3, 693.2, 700,   709.5, 710.4, 745,  1000,  1024,   1075},
      // Where a formula gives way to another.
      {6, 15, 20, 25, 27, 40, 64, 256, 1e9, 1e14},
  };
  Numbers places;
  for (const Numbers& group : groups) {
    for (const double place : group) {
      const auto number = static_cast<float>(place);
      for (const float near :
           {std::nextafterf(number, 0), number, std::nextafterf(number, FLT_MAX)}) {
        places.insert(places.end(), {near, -near});
      }
    }
  }
  return places;
}

Numbers seeded_floats(std::size_t count, unsigned seed) {
  std::mt19937 random(seed);
  Numbers numbers;
  while (numbers.size() < count) {
    const auto bits = static_cast<std::uint32_t>(random());
    const auto exponent = static_cast<int>(random() % 18);
    const auto whole = static_cast<float>(static_cast<std::int32_t>(bits));
    const std::array<float, 3> kinds{std::bit_cast<float>(bits), std::ldexp(whole, exponent - 38),
                                     std::ldexp(std::trunc(whole * 0x1p-24F), -exponent % 4)};
    numbers.push_back(kinds[random() % kinds.size()]);
  }
  return numbers;
}

FloatRun::FloatRun(std::uint32_t first_bits)
    : first(std::bit_cast<float>(first_bits)), step(std::bit_cast<float>(first_bits + 1) - first) {
  for (std::uint32_t index = 0; index < estimate_block; ++index) {
    values.push_back(std::bit_cast<float>(first_bits + index));
  }
}

}  // namespace kerndiff
