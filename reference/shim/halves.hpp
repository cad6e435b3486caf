#pragma once

// The 16-bit floats and their pairs. A function whose name is the same for both formats is a
// friend, found by its arguments' type. The others come from KERNDIFF_HALF_CONVERSIONS.

#include "conversions.hpp"
#include "math.hpp"
#include "traits.hpp"
#include "vectors.hpp"

namespace kerndiff {
namespace shim {
// A namespace of their own keeps argument-dependent lookup from finding the shim's helpers.
namespace halves {

template <Format>
struct alignas(2) RawHalf {
  unsigned short x;
};

template <Format>
struct alignas(4) RawPair {
  unsigned short x, y;
};

// Tables that scalars and pairs share. A double has enough bits that rounding the result of an
// operator to it first changes nothing.

#define KERNDIFF_HALF_OPERATORS(ROW) \
  ROW(add, +)                        \
  ROW(sub, -)                        \
  ROW(mul, *)

#define KERNDIFF_HALF_COMPARISONS(ROW) \
  ROW(eq, a == b)                      \
  ROW(ne, a<b || a> b)                 \
  ROW(lt, a < b)                       \
  ROW(le, a <= b)                      \
  ROW(gt, a > b)                       \
  ROW(ge, a >= b)                      \
  ROW(equ, !(a < b || a > b))          \
  ROW(neu, a != b)                     \
  ROW(ltu, !(a >= b))                  \
  ROW(leu, !(a > b))                   \
  ROW(gtu, !(a <= b))                  \
  ROW(geu, !(a < b))

#define KERNDIFF_HALF_FUNCTIONS(ROW) \
  ROW(ceil, exact("ceil", a))        \
  ROW(cos, exact("cos", a))          \
  ROW(exp, exact("exp", a))          \
  ROW(exp10, exact("exp10", a))      \
  ROW(exp2, exact("exp2", a))        \
  ROW(floor, exact("floor", a))      \
  ROW(log, exact("log", a))          \
  ROW(log10, exact("log10", a))      \
  ROW(log2, exact("log2", a))        \
  ROW(rcp, 1 / a.wide())             \
  ROW(rint, exact("rint", a))        \
  ROW(rsqrt, exact("rsqrt", a))      \
  ROW(sin, exact("sin", a))          \
  ROW(sqrt, exact("sqrt", a))        \
  ROW(tanh, exact("tanh", a))        \
  ROW(tanh_approx, exact("tanh", a)) \
  ROW(trunc, exact("trunc", a))

#define KERNDIFF_ASSIGNMENTS(Type)           \
  friend Type& operator+=(Type& a, Type b) { \
    return a = a + b;                        \
  }                                          \
  friend Type& operator-=(Type& a, Type b) { \
    return a = a - b;                        \
  }                                          \
  friend Type& operator*=(Type& a, Type b) { \
    return a = a * b;                        \
  }                                          \
  friend Type& operator/=(Type& a, Type b) { \
    return a = a / b;                        \
  }                                          \
  friend Type& operator++(Type& a) {         \
    return a += one();                       \
  }                                          \
  friend Type& operator--(Type& a) {         \
    return a -= one();                       \
  }                                          \
  friend Type operator++(Type& a, int) {     \
    return replace(a, a + one());            \
  }                                          \
  friend Type operator--(Type& a, int) {     \
    return replace(a, a - one());            \
  }                                          \
  friend Type operator+(Type a) {            \
    return a;                                \
  }

template <Format Kind>
class alignas(2) Half {
 public:
  Half() = default;
  constexpr Half(RawHalf<Kind> raw) : bits_(raw.x) {}

  template <class Number, If<is_number<Number>()> = 0>
  Half(Number value, Rounding rounding = Rounding::rn)
      : bits_(runtime::encode(runtime::narrow(value, Kind, rounding), Kind)) {}

  template <Format Other>
  explicit Half(Half<Other> other) : Half(static_cast<float>(other)) {}

  operator RawHalf<Kind>() const { return {bits_}; }
  operator float() const { return runtime::decode(bits_, Kind); }
  explicit operator bool() const { return wide() != 0; }

  template <class Integer, If<is_integer<Integer>()> = 0>
  explicit operator Integer() const {
    return to_integer<Integer>(static_cast<float>(*this), Rounding::rz);
  }

#define KERNDIFF_ROW(name, symbol)                                                 \
  friend Half operator symbol(Half a, Half b) { return a.wide() symbol b.wide(); } \
  friend Half __h##name(Half a, Half b) { return a symbol b; }                     \
  friend Half __h##name##_rn(Half a, Half b) { return a symbol b; }                \
  friend Half __h##name##_sat(Half a, Half b) { return saturated(a symbol b); }
  KERNDIFF_HALF_OPERATORS(KERNDIFF_ROW)
#undef KERNDIFF_ROW

#define KERNDIFF_ROW(name, truth) \
  friend bool __h##name(Half a, Half b) { return truth; }
  KERNDIFF_HALF_COMPARISONS(KERNDIFF_ROW)
#undef KERNDIFF_ROW

#define KERNDIFF_ROW(name, value) \
  friend Half h##name(Half a) { return value; }
  KERNDIFF_HALF_FUNCTIONS(KERNDIFF_ROW)
#undef KERNDIFF_ROW

  KERNDIFF_ASSIGNMENTS(Half)

  friend Half operator/(Half a, Half b) { return a.wide() / b.wide(); }
  friend Half operator-(Half a) { return -a.wide(); }
  friend bool operator==(Half a, Half b) { return a.wide() == b.wide(); }
  friend bool operator!=(Half a, Half b) { return a.wide() != b.wide(); }
  friend bool operator<(Half a, Half b) { return a.wide() < b.wide(); }
  friend bool operator<=(Half a, Half b) { return a.wide() <= b.wide(); }
  friend bool operator>(Half a, Half b) { return a.wide() > b.wide(); }
  friend bool operator>=(Half a, Half b) { return a.wide() >= b.wide(); }

  friend Half __hdiv(Half a, Half b) { return a / b; }
  friend Half __hneg(Half a) { return -a; }
  friend Half __habs(Half a) { return __builtin_fabs(a.wide()); }
  friend Half __hfma(Half a, Half b, Half c) { return exact("fma", a, b, c); }
  friend Half __hfma_sat(Half a, Half b, Half c) { return saturated(__hfma(a, b, c)); }
  friend Half __hfma_relu(Half a, Half b, Half c) { return __hmax_nan(__hfma(a, b, c), Half{}); }
  friend Half __hmin(Half a, Half b) { return ordered_fmin(a.wide(), b.wide()); }
  friend Half __hmax(Half a, Half b) { return ordered_fmax(a.wide(), b.wide()); }
  friend Half __hmin_nan(Half a, Half b) { return either_nan(a, b) ? a + b : __hmin(a, b); }
  friend Half __hmax_nan(Half a, Half b) { return either_nan(a, b) ? a + b : __hmax(a, b); }
  friend bool __hisnan(Half a) { return either_nan(a, a); }
  friend int __hisinf(Half a) { return __builtin_isinf_sign(a.wide()); }

 private:
  static Half one() { return 1; }
  static bool either_nan(Half a, Half b) { return __builtin_isunordered(a.wide(), b.wide()); }

  template <class... Halves>
  static Half exact(const char* function, Halves... operands) {
    const double values[] = {operands.wide()...};
    return runtime::evaluate(function, values, sizeof...(operands), Kind, Rounding::rn);
  }

  double wide() const { return runtime::decode(bits_, Kind); }

  unsigned short bits_;
};

template <Format Kind>
struct alignas(4) Pair {
  Half<Kind> x, y;

  Pair() = default;
  constexpr Pair(Half<Kind> low, Half<Kind> high) : x(low), y(high) {}
  constexpr Pair(RawPair<Kind> raw) : x(RawHalf<Kind>{raw.x}), y(RawHalf<Kind>{raw.y}) {}
  operator RawPair<Kind>() const { return bits_as<RawPair<Kind>>(*this); }

#define KERNDIFF_EACH_1(name, scalar) \
  friend Pair name(Pair a) { return {scalar(a.x), scalar(a.y)}; }
#define KERNDIFF_EACH_2(name, scalar) \
  friend Pair name(Pair a, Pair b) { return {scalar(a.x, b.x), scalar(a.y, b.y)}; }
#define KERNDIFF_EACH_3(name, scalar)                      \
  friend Pair name(Pair a, Pair b, Pair c) {               \
    return {scalar(a.x, b.x, c.x), scalar(a.y, b.y, c.y)}; \
  }

#define KERNDIFF_ROW(name, symbol)            \
  KERNDIFF_EACH_2(operator symbol, __h##name) \
  KERNDIFF_EACH_2(__h##name##2, __h##name)    \
  KERNDIFF_EACH_2(__h##name##2_rn, __h##name) \
  KERNDIFF_EACH_2(__h##name##2_sat, __h##name##_sat)
  KERNDIFF_HALF_OPERATORS(KERNDIFF_ROW)
#undef KERNDIFF_ROW

#define KERNDIFF_ROW(name, truth)                                                         \
  KERNDIFF_EACH_2(__h##name##2, __h##name)                                                \
  friend unsigned __h##name##2_mask(Pair a, Pair b) {                                     \
    return (__h##name(a.x, b.x) ? 0xffffU : 0) | (__h##name(a.y, b.y) ? 0xffff0000U : 0); \
  }                                                                                       \
  friend bool __hb##name##2(Pair a, Pair b) { return __h##name##2_mask(a, b) == ~0U; }
  KERNDIFF_HALF_COMPARISONS(KERNDIFF_ROW)
#undef KERNDIFF_ROW

#define KERNDIFF_ROW(name, value) KERNDIFF_EACH_1(h2##name, h##name)
  KERNDIFF_HALF_FUNCTIONS(KERNDIFF_ROW)
#undef KERNDIFF_ROW

  KERNDIFF_ASSIGNMENTS(Pair)
  KERNDIFF_EACH_1(operator-, __hneg)
  KERNDIFF_EACH_1(__hneg2, __hneg)
  KERNDIFF_EACH_1(__habs2, __habs)
  KERNDIFF_EACH_1(__hisnan2, __hisnan)
  KERNDIFF_EACH_2(operator/, __hdiv)
  KERNDIFF_EACH_2(__h2div, __hdiv)
  KERNDIFF_EACH_2(__hmin2, __hmin)
  KERNDIFF_EACH_2(__hmax2, __hmax)
  KERNDIFF_EACH_2(__hmin2_nan, __hmin_nan)
  KERNDIFF_EACH_2(__hmax2_nan, __hmax_nan)
  KERNDIFF_EACH_3(__hfma2, __hfma)
  KERNDIFF_EACH_3(__hfma2_sat, __hfma_sat)
  KERNDIFF_EACH_3(__hfma2_relu, __hfma_relu)

  friend bool operator==(Pair a, Pair b) { return __hbeq2(a, b); }
  friend bool operator!=(Pair a, Pair b) { return __hbneu2(a, b); }
  friend bool operator<(Pair a, Pair b) { return __hblt2(a, b); }
  friend bool operator<=(Pair a, Pair b) { return __hble2(a, b); }
  friend bool operator>(Pair a, Pair b) { return __hbgt2(a, b); }
  friend bool operator>=(Pair a, Pair b) { return __hbge2(a, b); }

  friend float __low2float(Pair a) { return a.x; }
  friend float __high2float(Pair a) { return a.y; }
  friend Pair __lowhigh2highlow(Pair a) { return {a.y, a.x}; }

  /// a * b + c on complex numbers.
  friend Pair __hcmadd(Pair a, Pair b, Pair c) {
    return __hfma2(Pair(-a.y, a.y), Pair(b.y, b.x), __hfma2(Pair(a.x, a.x), b, c));
  }

 private:
  static Pair one() { return {1, 1}; }
};

}  // namespace halves
}  // namespace shim
}  // namespace kerndiff

// In these, `word` is how the functions' names spell the format: half or bfloat16.

#define KERNDIFF_TO_HALF(name, Number, Half, mode) \
  inline Half name(Number x) {                     \
    return {x, kerndiff::shim::Rounding::mode};    \
  }

#define KERNDIFF_HALF_INTEGER(word, Half, short_name, Integer, mode)                      \
  KERNDIFF_TO_HALF(__##short_name##2##word##_##mode, Integer, Half, mode)                 \
  inline Integer __##word##2##short_name##_##mode(Half x) {                               \
    return kerndiff::shim::to_integer<Integer, float>(x, kerndiff::shim::Rounding::mode); \
  }

#define KERNDIFF_HALF_ROUNDING(word, Half, mode)                  \
  KERNDIFF_TO_HALF(__float2##word##_##mode, float, Half, mode)    \
  KERNDIFF_HALF_INTEGER(word, Half, short, short, mode)           \
  KERNDIFF_HALF_INTEGER(word, Half, ushort, unsigned short, mode) \
  KERNDIFF_HALF_INTEGER(word, Half, int, int, mode)               \
  KERNDIFF_HALF_INTEGER(word, Half, uint, unsigned, mode)         \
  KERNDIFF_HALF_INTEGER(word, Half, ll, long long, mode)          \
  KERNDIFF_HALF_INTEGER(word, Half, ull, unsigned long long, mode)

#define KERNDIFF_HALF_CONVERSIONS(word, Half, Pair)                                     \
  KERNDIFF_HALF_ROUNDING(word, Half, rn)                                                \
  KERNDIFF_HALF_ROUNDING(word, Half, rz)                                                \
  KERNDIFF_HALF_ROUNDING(word, Half, ru)                                                \
  KERNDIFF_HALF_ROUNDING(word, Half, rd)                                                \
  KERNDIFF_TO_HALF(__float2##word, float, Half, rn)                                     \
  KERNDIFF_TO_HALF(__double2##word, double, Half, rn)                                   \
  KERNDIFF_REINTERPRET(__##word##_as_short, Half, short)                                \
  KERNDIFF_REINTERPRET(__##word##_as_ushort, Half, unsigned short)                      \
  KERNDIFF_REINTERPRET(__short_as_##word, short, Half)                                  \
  KERNDIFF_REINTERPRET(__ushort_as_##word, unsigned short, Half)                        \
  KERNDIFF_IS(float __##word##2float(Half a), a)                                        \
  KERNDIFF_IS(signed char __##word##2char_rz(Half a), static_cast<signed char>(a))      \
  KERNDIFF_IS(unsigned char __##word##2uchar_rz(Half a), static_cast<unsigned char>(a)) \
  KERNDIFF_IS(float2 __##word##22float2(Pair a), {a.x, a.y})                            \
  KERNDIFF_IS(Half __low2##word(Pair a), a.x)                                           \
  KERNDIFF_IS(Half __high2##word(Pair a), a.y)                                          \
  KERNDIFF_IS(Pair make_##word##2(Half a, Half b), {a, b})                              \
  KERNDIFF_IS(Pair __halves2##word##2(Half a, Half b), {a, b})                          \
  KERNDIFF_IS(Pair __##word##2##word##2(Half a), {a, a})                                \
  KERNDIFF_IS(Pair __float2##word##2_rn(float a), {a, a})                               \
  KERNDIFF_IS(Pair __floats2##word##2_rn(float a, float b), {a, b})                     \
  KERNDIFF_IS(Pair __float22##word##2_rn(float2 a), {a.x, a.y})                         \
  KERNDIFF_IS(Pair __low2##word##2(Pair a), {a.x, a.x})                                 \
  KERNDIFF_IS(Pair __high2##word##2(Pair a), {a.y, a.y})                                \
  KERNDIFF_IS(Pair __lows2##word##2(Pair a, Pair b), {a.x, b.x})                        \
  KERNDIFF_IS(Pair __highs2##word##2(Pair a, Pair b), {a.y, b.y})
