#pragma once

// Conversions with a rounding mode, and reinterpretations.

#include "traits.hpp"

namespace kerndiff {
namespace shim {

inline double to_whole(double x, Rounding rounding) {
  switch (rounding) {
    case Rounding::rz:
      return __builtin_trunc(x);
    case Rounding::ru:
      return __builtin_ceil(x);
    case Rounding::rd:
      return __builtin_floor(x);
    case Rounding::rn:
      break;
  }
  return __builtin_rint(x);
}

/// Clamps to the integer's range. NaN gives 0, or just the top bit if either type has 64 bits.
template <class Integer, class Float>
Integer to_integer(Float x, Rounding rounding) {
  const unsigned long long top_bit = 1ULL << (8 * sizeof(Integer) - 1);
  if (__builtin_isnan(x)) {
    return static_cast<Integer>(sizeof(Float) == 8 || sizeof(Integer) == 8 ? top_bit : 0);
  }
  const auto lowest = static_cast<Integer>(static_cast<Integer>(-1) < 1 ? top_bit : 0);
  const auto highest = static_cast<Integer>(~lowest);
  return static_cast<Integer>(clamp<long double>(to_whole(x, rounding), lowest, highest));
}

}  // namespace shim
}  // namespace kerndiff

#define KERNDIFF_TO_INTEGER(name, Float, Integer, mode)                            \
  inline Integer name(Float x) {                                                   \
    return kerndiff::shim::to_integer<Integer>(x, kerndiff::shim::Rounding::mode); \
  }

#define KERNDIFF_TO_FLOAT(name, Number, Float, mode)                                           \
  inline Float name(Number x) {                                                                \
    return static_cast<Float>(kerndiff::runtime::narrow(x, kerndiff::shim::format_of<Float>(), \
                                                        kerndiff::shim::Rounding::mode));      \
  }

#define KERNDIFF_BOTH_WAYS(Float, short_name, Integer, mode)                   \
  KERNDIFF_TO_INTEGER(__##Float##2##short_name##_##mode, Float, Integer, mode) \
  KERNDIFF_TO_FLOAT(__##short_name##2##Float##_##mode, Integer, Float, mode)

#define KERNDIFF_CONVERSIONS(mode)                          \
  KERNDIFF_BOTH_WAYS(float, int, int, mode)                 \
  KERNDIFF_BOTH_WAYS(float, uint, unsigned, mode)           \
  KERNDIFF_BOTH_WAYS(float, ll, long long, mode)            \
  KERNDIFF_BOTH_WAYS(float, ull, unsigned long long, mode)  \
  KERNDIFF_BOTH_WAYS(double, int, int, mode)                \
  KERNDIFF_BOTH_WAYS(double, uint, unsigned, mode)          \
  KERNDIFF_BOTH_WAYS(double, ll, long long, mode)           \
  KERNDIFF_BOTH_WAYS(double, ull, unsigned long long, mode) \
  KERNDIFF_TO_FLOAT(__double2float_##mode, double, float, mode)

KERNDIFF_CONVERSIONS(rn)
KERNDIFF_CONVERSIONS(rz)
KERNDIFF_CONVERSIONS(ru)
KERNDIFF_CONVERSIONS(rd)

#define KERNDIFF_NEAREST_INTEGER(prefix, Integer, Float, suffix)                                  \
  KERNDIFF_TO_INTEGER(prefix##rint##suffix, Float, Integer, rn)                                   \
  inline Integer prefix##round##suffix(Float x) {                                                 \
    return kerndiff::shim::to_integer<Integer>(__builtin_round(x), kerndiff::shim::Rounding::rz); \
  }

KERNDIFF_NEAREST_INTEGER(l, long, double, )
KERNDIFF_NEAREST_INTEGER(l, long, float, f)
KERNDIFF_NEAREST_INTEGER(l, long, float, )
KERNDIFF_NEAREST_INTEGER(ll, long long, double, )
KERNDIFF_NEAREST_INTEGER(ll, long long, float, f)
KERNDIFF_NEAREST_INTEGER(ll, long long, float, )

#define KERNDIFF_REINTERPRET(name, From, To) \
  inline To name(From x) {                   \
    return kerndiff::shim::bits_as<To>(x);   \
  }

KERNDIFF_REINTERPRET(__float_as_int, float, int)
KERNDIFF_REINTERPRET(__float_as_uint, float, unsigned)
KERNDIFF_REINTERPRET(__int_as_float, int, float)
KERNDIFF_REINTERPRET(__uint_as_float, unsigned, float)
KERNDIFF_REINTERPRET(__double_as_longlong, double, long long)
KERNDIFF_REINTERPRET(__longlong_as_double, long long, double)
KERNDIFF_REINTERPRET(__double2loint, double, int)

inline int __double2hiint(double x) {
  return static_cast<int>(__double_as_longlong(x) >> 32);
}

inline double __hiloint2double(int high, int low) {
  const int words[] = {low, high};
  return kerndiff::shim::bits_as<double>(words);
}
