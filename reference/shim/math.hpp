#pragma once

// The math API, correctly rounded. The fast intrinsics are too: a case that uses them states how
// far off they may be.

#include "traits.hpp"

namespace kerndiff {
namespace shim {

template <class Float, class... Operands>
Float rounded(Rounding rounding, const char* function, Operands... operands) {
  const double values[] = {static_cast<double>(operands)...};
  return static_cast<Float>(
      runtime::evaluate(function, values, sizeof...(operands), format_of<Float>(), rounding));
}

template <class Float, class... Operands>
Float nearest(const char* function, Operands... operands) {
  return rounded<Float>(Rounding::rn, function, operands...);
}

/// For the result of a function that may err on a GPU. `name` is that of its row in the math suite.
template <class Float, class... Operands>
Float bounded(const char* name, Float value, Operands... operands) {
  const double values[] = {static_cast<double>(operands)...};
  return static_cast<Float>(
      runtime::apply_bias(name, values, sizeof...(operands), format_of<Float>(), value));
}

/// An intrinsic has its own bound, and an overload for floats that of the name with the suffix.
inline const char* row_name(const char* name, const char* suffixed) {
  return name[0] == '_' ? name : suffixed;
}

/// x * y + z. Rounding down mirrors rounding up, which gives an exact zero its minus sign.
template <class Float>
Float fused(Rounding rounding, Float x, Float y, Float z) {
  return rounding == Rounding::rd ? -rounded<Float>(Rounding::ru, "fma", -x, y, -z)
                                  : rounded<Float>(rounding, "fma", x, y, z);
}

template <class Float>
Float length(const char* function, int count, const Float* coordinates) {
  auto* values = static_cast<double*>(__builtin_alloca(sizeof(double) * (count + 1)));
  values[count] = 0;
  for (int index = 0; index < count; ++index) {
    values[index] = coordinates[index];
  }
  return static_cast<Float>(
      runtime::evaluate(function, values, count + 1, format_of<Float>(), Rounding::rn));
}

// Unlike the host's, these promise that -0 is below +0.

template <class Float>
Float ordered_fmin(Float x, Float y) {
  return __builtin_isnan(y) || x < y || (x == y && __builtin_signbit(x)) ? x : y;
}

template <class Float>
Float ordered_fmax(Float x, Float y) {
  return __builtin_isnan(y) || x > y || (x == y && !__builtin_signbit(x)) ? x : y;
}

/// Clamps to [0, 1]. NaN and -0 give +0.
inline float saturated(float x) {
  return x > 0 ? ordered_fmin(x, 1.0F) : 0;
}

}  // namespace shim
}  // namespace kerndiff

// KERNDIFF_MATH(NAME, ROW) defines NAME for doubles, and NAMEf and its overload for floats. ROW is
// a macro that defines one of them, given its name, its type and the builtins' suffix for that.
#define KERNDIFF_MATH(name, ROW) \
  ROW(name, name, double, )      \
  ROW(name, name##f, float, f)   \
  ROW(name, name, float, f)

// A mixed pair of operands is taken as doubles.
#define KERNDIFF_BINARY(name, ROW)                                       \
  KERNDIFF_MATH(name, ROW)                                               \
  template <class First, class Second,                                   \
            kerndiff::shim::If<kerndiff::shim::is_number<First>() &&     \
                               kerndiff::shim::is_number<Second>()> = 0> \
  double name(First x, Second y) {                                       \
    return name(static_cast<double>(x), static_cast<double>(y));         \
  }

#define KERNDIFF_NEAREST(function, name, Float, suffix, ...)                  \
  kerndiff::shim::bounded(kerndiff::shim::row_name(#name, #function #suffix), \
                          kerndiff::shim::nearest<Float>(#function, __VA_ARGS__), __VA_ARGS__)

#define KERNDIFF_EXACT_1(function, name, Float, suffix)        \
  inline Float name(Float x) {                                 \
    return KERNDIFF_NEAREST(function, name, Float, suffix, x); \
  }
#define KERNDIFF_EXACT_2(function, name, Float, suffix)           \
  inline Float name(Float x, Float y) {                           \
    return KERNDIFF_NEAREST(function, name, Float, suffix, x, y); \
  }
#define KERNDIFF_EXACT_3(function, name, Float, suffix)              \
  inline Float name(Float x, Float y, Float z) {                     \
    return KERNDIFF_NEAREST(function, name, Float, suffix, x, y, z); \
  }
#define KERNDIFF_EXACT_4(function, name, Float, suffix)                 \
  inline Float name(Float x, Float y, Float z, Float w) {               \
    return KERNDIFF_NEAREST(function, name, Float, suffix, x, y, z, w); \
  }
#define KERNDIFF_BESSEL(function, name, Float, suffix)                \
  inline Float name(int order, Float x) {                             \
    return KERNDIFF_NEAREST(function, name, Float, suffix, order, x); \
  }
#define KERNDIFF_LENGTH(function, name, Float, suffix)            \
  inline Float name(int count, const Float* coordinates) {        \
    return kerndiff::shim::length(#function, count, coordinates); \
  }

KERNDIFF_MATH(acos, KERNDIFF_EXACT_1)
KERNDIFF_MATH(acosh, KERNDIFF_EXACT_1)
KERNDIFF_MATH(asin, KERNDIFF_EXACT_1)
KERNDIFF_MATH(asinh, KERNDIFF_EXACT_1)
KERNDIFF_MATH(atan, KERNDIFF_EXACT_1)
KERNDIFF_MATH(atanh, KERNDIFF_EXACT_1)
KERNDIFF_MATH(cbrt, KERNDIFF_EXACT_1)
KERNDIFF_MATH(cos, KERNDIFF_EXACT_1)
KERNDIFF_MATH(cosh, KERNDIFF_EXACT_1)
KERNDIFF_MATH(cospi, KERNDIFF_EXACT_1)
KERNDIFF_MATH(cyl_bessel_i0, KERNDIFF_EXACT_1)
KERNDIFF_MATH(cyl_bessel_i1, KERNDIFF_EXACT_1)
KERNDIFF_MATH(erf, KERNDIFF_EXACT_1)
KERNDIFF_MATH(erfc, KERNDIFF_EXACT_1)
KERNDIFF_MATH(erfcinv, KERNDIFF_EXACT_1)
KERNDIFF_MATH(erfcx, KERNDIFF_EXACT_1)
KERNDIFF_MATH(erfinv, KERNDIFF_EXACT_1)
KERNDIFF_MATH(exp, KERNDIFF_EXACT_1)
KERNDIFF_MATH(exp10, KERNDIFF_EXACT_1)
KERNDIFF_MATH(exp2, KERNDIFF_EXACT_1)
KERNDIFF_MATH(expm1, KERNDIFF_EXACT_1)
KERNDIFF_MATH(j0, KERNDIFF_EXACT_1)
KERNDIFF_MATH(j1, KERNDIFF_EXACT_1)
KERNDIFF_MATH(lgamma, KERNDIFF_EXACT_1)
KERNDIFF_MATH(log, KERNDIFF_EXACT_1)
KERNDIFF_MATH(log10, KERNDIFF_EXACT_1)
KERNDIFF_MATH(log1p, KERNDIFF_EXACT_1)
KERNDIFF_MATH(log2, KERNDIFF_EXACT_1)
KERNDIFF_MATH(normcdf, KERNDIFF_EXACT_1)
KERNDIFF_MATH(normcdfinv, KERNDIFF_EXACT_1)
KERNDIFF_MATH(rcbrt, KERNDIFF_EXACT_1)
KERNDIFF_MATH(rsqrt, KERNDIFF_EXACT_1)
KERNDIFF_MATH(sin, KERNDIFF_EXACT_1)
KERNDIFF_MATH(sinh, KERNDIFF_EXACT_1)
KERNDIFF_MATH(sinpi, KERNDIFF_EXACT_1)
KERNDIFF_MATH(tan, KERNDIFF_EXACT_1)
KERNDIFF_MATH(tanh, KERNDIFF_EXACT_1)
KERNDIFF_MATH(tgamma, KERNDIFF_EXACT_1)
KERNDIFF_MATH(y0, KERNDIFF_EXACT_1)
KERNDIFF_MATH(y1, KERNDIFF_EXACT_1)
KERNDIFF_BINARY(atan2, KERNDIFF_EXACT_2)
KERNDIFF_BINARY(hypot, KERNDIFF_EXACT_2)
KERNDIFF_BINARY(pow, KERNDIFF_EXACT_2)
#ifdef __NVCC__
// nvcc has no overloads of these for floats.
#define KERNDIFF_SUFFIXED(name, ROW) \
  ROW(name, name, double, )          \
  ROW(name, name##f, float, f)
KERNDIFF_SUFFIXED(rhypot, KERNDIFF_EXACT_2)
#else
#define KERNDIFF_SUFFIXED KERNDIFF_MATH
KERNDIFF_BINARY(rhypot, KERNDIFF_EXACT_2)
#endif
KERNDIFF_SUFFIXED(norm3d, KERNDIFF_EXACT_3)
KERNDIFF_SUFFIXED(rnorm3d, KERNDIFF_EXACT_3)
KERNDIFF_SUFFIXED(norm4d, KERNDIFF_EXACT_4)
KERNDIFF_SUFFIXED(rnorm4d, KERNDIFF_EXACT_4)
KERNDIFF_MATH(norm, KERNDIFF_LENGTH)
KERNDIFF_MATH(rnorm, KERNDIFF_LENGTH)
KERNDIFF_MATH(jn, KERNDIFF_BESSEL)
KERNDIFF_MATH(yn, KERNDIFF_BESSEL)

KERNDIFF_EXACT_1(cos, __cosf, float, f)
KERNDIFF_EXACT_1(exp, __expf, float, f)
KERNDIFF_EXACT_1(exp10, __exp10f, float, f)
KERNDIFF_EXACT_1(log, __logf, float, f)
KERNDIFF_EXACT_1(log10, __log10f, float, f)
KERNDIFF_EXACT_1(log2, __log2f, float, f)
KERNDIFF_EXACT_1(rsqrt, __frsqrt_rn, float, f)
KERNDIFF_EXACT_1(sin, __sinf, float, f)
KERNDIFF_EXACT_1(tan, __tanf, float, f)
KERNDIFF_EXACT_1(tanh, __tanhf, float, f)
KERNDIFF_EXACT_2(pow, __powf, float, f)

// IEEE 754 leaves these functions no freedom, so the host's own serve.

#define KERNDIFF_HOST_1(function, name, Float, suffix) \
  inline Float name(Float x) {                         \
    return __builtin_##function##suffix(x);            \
  }
#define KERNDIFF_HOST_2(function, name, Float, suffix) \
  inline Float name(Float x, Float y) {                \
    return __builtin_##function##suffix(x, y);         \
  }
#define KERNDIFF_HOST_3(function, name, Float, suffix) \
  inline Float name(Float x, Float y, Float z) {       \
    return __builtin_##function##suffix(x, y, z);      \
  }

KERNDIFF_MATH(ceil, KERNDIFF_HOST_1)
KERNDIFF_MATH(fabs, KERNDIFF_HOST_1)
KERNDIFF_MATH(floor, KERNDIFF_HOST_1)
KERNDIFF_MATH(logb, KERNDIFF_HOST_1)
KERNDIFF_MATH(nearbyint, KERNDIFF_HOST_1)
KERNDIFF_MATH(rint, KERNDIFF_HOST_1)
KERNDIFF_MATH(round, KERNDIFF_HOST_1)
KERNDIFF_MATH(sqrt, KERNDIFF_HOST_1)
KERNDIFF_MATH(trunc, KERNDIFF_HOST_1)
KERNDIFF_BINARY(copysign, KERNDIFF_HOST_2)
KERNDIFF_BINARY(fdim, KERNDIFF_HOST_2)
KERNDIFF_BINARY(fmod, KERNDIFF_HOST_2)
KERNDIFF_BINARY(nextafter, KERNDIFF_HOST_2)
KERNDIFF_BINARY(remainder, KERNDIFF_HOST_2)
KERNDIFF_MATH(fma, KERNDIFF_HOST_3)

#define KERNDIFF_ORDERED(function, name, Float, suffix) \
  inline Float name(Float x, Float y) {                 \
    return kerndiff::shim::ordered_##function(x, y);    \
  }

KERNDIFF_BINARY(fmax, KERNDIFF_ORDERED)
KERNDIFF_BINARY(fmin, KERNDIFF_ORDERED)

// The functions with a shape of their own. `suffix` ends their names and `f` the builtins' names.
#define KERNDIFF_IRREGULAR(Float, suffix, f)                              \
  inline Float ldexp##suffix(Float x, int exponent) {                     \
    return __builtin_ldexp##f(x, exponent);                               \
  }                                                                       \
  inline Float scalbn##suffix(Float x, int exponent) {                    \
    return __builtin_scalbn##f(x, exponent);                              \
  }                                                                       \
  inline Float scalbln##suffix(Float x, long exponent) {                  \
    return __builtin_scalbln##f(x, exponent);                             \
  }                                                                       \
  inline Float frexp##suffix(Float x, int* exponent) {                    \
    return __builtin_frexp##f(x, exponent);                               \
  }                                                                       \
  inline Float modf##suffix(Float x, Float* whole) {                      \
    return __builtin_modf##f(x, whole);                                   \
  }                                                                       \
  inline Float remquo##suffix(Float x, Float y, int* quotient) {          \
    return __builtin_remquo##f(x, y, quotient);                           \
  }                                                                       \
  inline int ilogb##suffix(Float x) {                                     \
    return static_cast<int>(kerndiff::shim::nearest<double>("ilogb", x)); \
  }                                                                       \
  inline void sincos##suffix(Float x, Float* sine, Float* cosine) {       \
    *sine = sin(x);                                                       \
    *cosine = cos(x);                                                     \
  }                                                                       \
  inline void sincospi##suffix(Float x, Float* sine, Float* cosine) {     \
    *sine = sinpi(x);                                                     \
    *cosine = cospi(x);                                                   \
  }

KERNDIFF_IRREGULAR(double, , )
KERNDIFF_IRREGULAR(float, f, f)
KERNDIFF_IRREGULAR(float, , f)

#define KERNDIFF_CLASSIFY(name, double_name, float_name) \
  inline bool name(double x) {                           \
    return __builtin_##name(x) != 0;                     \
  }                                                      \
  inline bool name(float x) {                            \
    return __builtin_##name(x) != 0;                     \
  }                                                      \
  inline int double_name(double x) {                     \
    return name(x);                                      \
  }                                                      \
  inline int float_name(float x) {                       \
    return name(x);                                      \
  }

KERNDIFF_CLASSIFY(isfinite, __finite, __finitef)
KERNDIFF_CLASSIFY(isinf, __isinf, __isinff)
KERNDIFF_CLASSIFY(isnan, __isnan, __isnanf)
KERNDIFF_CLASSIFY(signbit, __signbit, __signbitf)

#define KERNDIFF_EXTREMES(Result, First, Second)       \
  inline Result min(First x, Second y) {               \
    return kerndiff::shim::ordered_fmin<Result>(x, y); \
  }                                                    \
  inline Result max(First x, Second y) {               \
    return kerndiff::shim::ordered_fmax<Result>(x, y); \
  }

KERNDIFF_EXTREMES(float, float, float)
KERNDIFF_EXTREMES(double, double, double)
KERNDIFF_EXTREMES(double, float, double)
KERNDIFF_EXTREMES(double, double, float)

KERNDIFF_HOST_1(fabs, abs, double, )
KERNDIFF_HOST_1(fabs, abs, float, f)

// nvcc follows <cmath>, which takes this pair as doubles too.
#ifndef __NVCC__
inline float pow(float x, int exponent) {
  return KERNDIFF_NEAREST(pow, powf, float, f, x, exponent);
}
#endif

inline double nan(const char* /*tag*/) {
  return __builtin_nan("");
}

inline float nanf(const char* /*tag*/) {
  return __builtin_nanf("");
}

inline float fdividef(float x, float y) {
  return x / y;
}

/// It multiplies by a reciprocal, which is flushed to zero past 2^126.
inline float __fdividef(float x, float y) {
  return fabsf(y) > 1 / __FLT_MIN__ ? x * copysignf(0, y)
                                    : kerndiff::shim::bounded("__fdividef", x / y, x, y);
}

inline float __saturatef(float x) {
  return kerndiff::shim::saturated(x);
}

inline void __sincosf(float x, float* sine, float* cosine) {
  *sine = __sinf(x);
  *cosine = __cosf(x);
}

#define KERNDIFF_DIRECTED(Float, letter, fma_name, mode)                              \
  inline Float fma_name##_##mode(Float x, Float y, Float z) {                         \
    return kerndiff::shim::fused(kerndiff::shim::Rounding::mode, x, y, z);            \
  }                                                                                   \
  inline Float __##letter##add_##mode(Float x, Float y) {                             \
    return fma_name##_##mode(x, 1, y);                                                \
  }                                                                                   \
  inline Float __##letter##sub_##mode(Float x, Float y) {                             \
    return fma_name##_##mode(x, 1, -y);                                               \
  }                                                                                   \
  inline Float __##letter##mul_##mode(Float x, Float y) {                             \
    return kerndiff::shim::rounded<Float>(kerndiff::shim::Rounding::mode, "*", x, y); \
  }                                                                                   \
  inline Float __##letter##div_##mode(Float x, Float y) {                             \
    return kerndiff::shim::rounded<Float>(kerndiff::shim::Rounding::mode, "/", x, y); \
  }                                                                                   \
  inline Float __##letter##rcp_##mode(Float x) {                                      \
    return __##letter##div_##mode(1, x);                                              \
  }                                                                                   \
  inline Float __##letter##sqrt_##mode(Float x) {                                     \
    return kerndiff::shim::rounded<Float>(kerndiff::shim::Rounding::mode, "sqrt", x); \
  }

#define KERNDIFF_ARITHMETIC(mode)                              \
  KERNDIFF_DIRECTED(float, f, __fmaf, mode)                    \
  KERNDIFF_DIRECTED(double, d, __fma, mode)                    \
  inline float __fmaf_ieee_##mode(float x, float y, float z) { \
    return __fmaf_##mode(x, y, z);                             \
  }

KERNDIFF_ARITHMETIC(rn)
KERNDIFF_ARITHMETIC(rz)
KERNDIFF_ARITHMETIC(ru)
KERNDIFF_ARITHMETIC(rd)
