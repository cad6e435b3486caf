#include "reference/exact/functions.hpp"

#include <algorithm>
#include <climits>

#include "reference/exact/composites.hpp"

namespace kerndiff {
namespace {

constexpr mpfr_rnd_t nearest = MPFR_RNDN;

/// The time for a Bessel function grows with its order.
constexpr long highest_bessel_order = 1024;

/// MPFR returns the sign of its rounding error.
Side side_of(int error) {
  if (error == 0) {
    return Side::exact;
  }
  return error > 0 ? Side::below : Side::above;
}

Side whole(const Call& call, long value) {
  return side_of(mpfr_set_si(call.result, value, nearest));
}

template <auto Function>
Side unary(const Call& call) {
  return side_of(Function(call.result, call.operands[0], nearest));
}

template <auto Function>
Side binary(const Call& call) {
  return side_of(Function(call.result, call.operands[0], call.operands[1], nearest));
}

template <auto Predicate>
Side test(const Call& call) {
  return whole(call, Predicate(call.operands[0]) != 0 ? 1 : 0);
}

template <Composite Function>
Side composite(const Call& call) {
  approximate(Function, call.result, call.operands);
  return mpfr_regular_p(call.result) ? Side::either : Side::exact;
}

/// Steps up from orders 0 and 1, where MPFR would sum a series as long as x or the order is large.
/// Twice the bits cover cancellation next to a zero.
template <auto Function>
Side bessel_by_recurrence(mpfr_ptr result, long order, mpfr_srcptr x) {
  Real previous(2 * mpfr_get_prec(result));
  Real current = previous;
  Real factor = previous;
  Function(previous, 0, x, nearest);
  Function(current, 1, x, nearest);
  for (long k = 1; k < order; ++k) {
    mpfr_si_div(factor, 2 * k, x, nearest);
    mpfr_fms(previous, factor, current, previous, nearest);
    mpfr_swap(previous, current);
  }
  mpfr_set(result, current, nearest);
  return mpfr_nan_p(result) ? Side::exact : Side::either;
}

/// The order converts to an integer as it would in C. CUDA has no negative orders.
/// The recurrence is stable while the order is below |x|, and for the second kind always.
template <auto Function, bool AlwaysStable>
Side bessel(const Call& call) {
  const long order = mpfr_get_si(call.operands[0], MPFR_RNDZ);
  if (mpfr_nan_p(call.operands[0]) || order < 0) {
    mpfr_set_nan(call.result);
    return Side::exact;
  }
  if (order > highest_bessel_order) {
    throw Undecided{};
  }
  const mpfr_srcptr x = call.operands[1];
  // The limit on the exponent keeps every step within MPFR's range.
  const bool is_moderate = mpfr_regular_p(x) && mpfr_get_exp(x) > -(1 << 19);
  if (order > 1 && is_moderate && (AlwaysStable || mpfr_cmpabs_ui(x, order) > 0)) {
    return bessel_by_recurrence<Function>(call.result, order, x);
  }
  return side_of(Function(call.result, order, x, nearest));
}

/// It is odd, even at the infinities, where MPFR gives +0 for both.
Side bessel_j1(const Call& call) {
  if (mpfr_inf_p(call.operands[0])) {
    mpfr_set_zero(call.result, mpfr_sgn(call.operands[0]));
    return Side::exact;
  }
  return unary<mpfr_j1>(call);
}

Side fused_multiply_add(const Call& call) {
  const Operands operands = call.operands;
  return side_of(mpfr_fma(call.result, operands[0], operands[1], operands[2], nearest));
}

/// MPFR takes 1/sqrt(-0) as +inf, where IEEE 754 and CUDA keep the sign.
Side reciprocal_root(const Call& call) {
  if (mpfr_zero_p(call.operands[0])) {
    return side_of(mpfr_ui_div(call.result, 1, call.operands[0], nearest));
  }
  return unary<mpfr_rec_sqrt>(call);
}

Side log_gamma(const Call& call) {
  int sign = 0;
  return side_of(mpfr_lgamma(call.result, &sign, call.operands[0], nearest));
}

Side nearest_integer(const Call& call) {
  // Every operand fits the precision, and so does the integer nearest to it.
  mpfr_rint(call.result, call.operands[0], nearest);
  return Side::exact;
}

long bounded_integer(mpfr_srcptr x) {
  return std::clamp<long>(mpfr_get_si(x, MPFR_RNDZ), INT_MIN, INT_MAX);
}

Side scale(const Call& call) {
  const long power = bounded_integer(call.operands[1]);
  return side_of(mpfr_mul_2si(call.result, call.operands[0], power, nearest));
}

/// To nearest, ties to even, in a binary format with subnormals and without a largest number.
Side quantize(const Call& call) {
  const mpfr_srcptr x = call.operands[0];
  const long fraction_bits = bounded_integer(call.operands[1]);
  if (mpfr_unordered_p(call.operands[1], call.operands[2]) || fraction_bits < 0) {
    mpfr_set_nan(call.result);
    return Side::exact;
  }
  // Every operand fits the precision, and so does any rounding of it.
  mpfr_set(call.result, x, nearest);
  if (!mpfr_regular_p(x)) {
    return Side::exact;
  }
  const long exponent = mpfr_get_exp(x);
  const long last_place = std::max(exponent - 1, bounded_integer(call.operands[2])) - fraction_bits;
  if (last_place <= exponent - mpfr_get_prec(x)) {
    return Side::exact;
  }
  mpfr_mul_2si(call.result, x, -last_place, nearest);
  mpfr_rint(call.result, call.result, nearest);
  return side_of(mpfr_mul_2si(call.result, call.result, last_place, nearest));
}

Side significand(const Call& call) {
  mpfr_exp_t exponent = 0;
  return side_of(mpfr_frexp(&exponent, call.result, call.operands[0], nearest));
}

Side real_exponent(const Call& call) {
  const mpfr_srcptr x = call.operands[0];
  if (mpfr_regular_p(x)) {
    return whole(call, mpfr_get_exp(x) - 1);
  }
  mpfr_abs(call.result, x, nearest);
  return side_of(mpfr_log2(call.result, call.result, nearest));
}

Side integer_exponent(const Call& call) {
  if (mpfr_regular_p(call.operands[0])) {
    return real_exponent(call);
  }
  return whole(call, mpfr_inf_p(call.operands[0]) ? INT_MAX : INT_MIN);
}

Side next_after(const Call& call) {
  const mpfr_srcptr from = call.operands[0];
  const mpfr_srcptr to = call.operands[1];
  if (mpfr_unordered_p(from, to)) {
    mpfr_set_nan(call.result);
    return Side::exact;
  }
  if (mpfr_equal_p(from, to)) {
    return side_of(mpfr_set(call.result, to, nearest));
  }
  const bool upward = mpfr_less_p(from, to) != 0;
  Bits bits = from_double(call.type, mpfr_get_d(from, nearest));
  if (to_double(call.type, bits) == 0) {
    bits = upward ? 1 : top_bit(call.type) + 1;
  } else {
    bits = upward == (mpfr_sgn(from) > 0) ? bits + 1 : bits - 1;
  }
  return side_of(mpfr_set_d(call.result, to_double(call.type, bits), nearest));
}

constexpr auto wavy = MathFunction::Shape::wavy;

constexpr auto table = std::to_array<MathFunction>({
    {"+", 2, binary<mpfr_add>},
    {"-", 2, binary<mpfr_sub>},
    {"*", 2, binary<mpfr_mul>},
    {"/", 2, binary<mpfr_div>},
    {"%", 2, binary<mpfr_fmod>, wavy},
    {"unary -", 1, unary<mpfr_neg>},
    {"fma", 3, fused_multiply_add},
    {"fdim", 2, binary<mpfr_dim>},
    {"fdivide", 2, binary<mpfr_div>},

    {"sqrt", 1, unary<mpfr_sqrt>},
    {"rsqrt", 1, reciprocal_root},
    {"cbrt", 1, unary<mpfr_cbrt>},
    {"rcbrt", 1, composite<Composite::rcbrt>},
    {"hypot", 2, binary<mpfr_hypot>},
    {"rhypot", 2, composite<Composite::rnorm>},
    {"norm3d", 3, composite<Composite::norm>},
    {"rnorm3d", 3, composite<Composite::rnorm>},
    {"norm4d", 4, composite<Composite::norm>},
    {"rnorm4d", 4, composite<Composite::rnorm>},
    {"norm", MathFunction::any_arity, composite<Composite::norm>},
    {"rnorm", MathFunction::any_arity, composite<Composite::rnorm>},

    {"exp", 1, unary<mpfr_exp>},
    {"exp2", 1, unary<mpfr_exp2>},
    {"exp10", 1, unary<mpfr_exp10>},
    {"expm1", 1, unary<mpfr_expm1>},
    {"log", 1, unary<mpfr_log>},
    {"log2", 1, unary<mpfr_log2>},
    {"log10", 1, unary<mpfr_log10>},
    {"log1p", 1, unary<mpfr_log1p>},
    {"pow", 2, binary<mpfr_pow>},

    {"sin", 1, unary<mpfr_sin>, wavy},
    {"cos", 1, unary<mpfr_cos>, wavy},
    {"tan", 1, unary<mpfr_tan>, wavy},
    {"sinpi", 1, composite<Composite::sinpi>, wavy},
    {"cospi", 1, composite<Composite::cospi>, wavy},
    {"asin", 1, unary<mpfr_asin>},
    {"acos", 1, unary<mpfr_acos>},
    {"atan", 1, unary<mpfr_atan>},
    {"atan2", 2, binary<mpfr_atan2>},
    {"sinh", 1, unary<mpfr_sinh>},
    {"cosh", 1, unary<mpfr_cosh>},
    {"tanh", 1, unary<mpfr_tanh>},
    {"asinh", 1, unary<mpfr_asinh>},
    {"acosh", 1, unary<mpfr_acosh>},
    {"atanh", 1, unary<mpfr_atanh>},

    {"erf", 1, unary<mpfr_erf>},
    {"erfc", 1, unary<mpfr_erfc>},
    {"erfcx", 1, composite<Composite::erfcx>},
    {"erfinv", 1, composite<Composite::erfinv>},
    {"erfcinv", 1, composite<Composite::erfcinv>},
    {"normcdf", 1, composite<Composite::normcdf>},
    {"normcdfinv", 1, composite<Composite::normcdfinv>},
    {"tgamma", 1, unary<mpfr_gamma>, wavy},
    {"lgamma", 1, log_gamma, wavy},
    {"j0", 1, unary<mpfr_j0>, wavy},
    {"j1", 1, bessel_j1, wavy},
    {"jn", 2, bessel<mpfr_jn, false>, wavy},
    {"y0", 1, unary<mpfr_y0>, wavy},
    {"y1", 1, unary<mpfr_y1>, wavy},
    {"yn", 2, bessel<mpfr_yn, true>, wavy},
    {"cyl_bessel_i0", 1, composite<Composite::bessel_i0>},
    {"cyl_bessel_i1", 1, composite<Composite::bessel_i1>},

    {"ceil", 1, unary<mpfr_rint_ceil>},
    {"floor", 1, unary<mpfr_rint_floor>},
    {"trunc", 1, unary<mpfr_rint_trunc>},
    {"round", 1, unary<mpfr_rint_round>},
    {"lround", 1, unary<mpfr_rint_round>},
    {"llround", 1, unary<mpfr_rint_round>},
    {"rint", 1, nearest_integer},
    {"lrint", 1, nearest_integer},
    {"llrint", 1, nearest_integer},
    {"nearbyint", 1, nearest_integer},
    {"quantize", 3, quantize},
    {"fmod", 2, binary<mpfr_fmod>, wavy},
    {"remainder", 2, binary<mpfr_remainder>, wavy},
    {"remquo", 2, binary<mpfr_remainder>, wavy},
    {"modf", 1, unary<mpfr_frac>, wavy},

    {"frexp", 1, significand, wavy},
    {"ldexp", 2, scale},
    {"scalbn", 2, scale},
    {"scalbln", 2, scale},
    {"logb", 1, real_exponent},
    {"ilogb", 1, integer_exponent},
    {"nextafter", 2, next_after},
    {"copysign", 2, binary<mpfr_copysign>},
    {"fabs", 1, unary<mpfr_abs>},
    {"abs", 1, unary<mpfr_abs>},
    {"fmin", 2, binary<mpfr_min>},
    {"min", 2, binary<mpfr_min>},
    {"fmax", 2, binary<mpfr_max>},
    {"max", 2, binary<mpfr_max>},
    {"isnan", 1, test<mpfr_nan_p>},
    {"isinf", 1, test<mpfr_inf_p>},
    {"isfinite", 1, test<mpfr_number_p>},
    {"signbit", 1, test<mpfr_signbit>},
});

}  // namespace

std::span<const MathFunction> math_functions() {
  return table;
}

const MathFunction* find_function(std::string_view name) {
  const auto* row = std::ranges::find(table, name, &MathFunction::name);
  return row == table.end() ? nullptr : row;
}

}  // namespace kerndiff
