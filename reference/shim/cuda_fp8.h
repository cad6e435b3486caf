#pragma once

// The 8-bit floats E4M3 and E5M2, which only convert.

#include "cuda_bf16.h"
#include "cuda_fp16.h"

using __nv_fp8_storage_t = unsigned char;
using __nv_fp8x2_storage_t = unsigned short;
using __nv_fp8x4_storage_t = unsigned;

enum __nv_saturation_t { __NV_NOSAT, __NV_SATFINITE };
enum __nv_fp8_interpretation_t { __NV_E4M3, __NV_E5M2 };

namespace kerndiff {
namespace shim {

struct ByteFormat {
  int fraction_bits;
  int min_exponent;
  /// The code of the largest number. The next is infinity in E5M2 and NaN in E4M3, which has none.
  int largest;

  static ByteFormat of(__nv_fp8_interpretation_t kind) {
    return kind == __NV_E4M3 ? ByteFormat{3, -6, 0x7e} : ByteFormat{2, -14, 0x7b};
  }

  unsigned char encode(double x, __nv_saturation_t saturation) const {
    if (__builtin_isnan(x)) {
      return 0x7f;
    }
    // Past 2^20 everything overflows alike.
    const double size = ordered_fmin(__builtin_fabs(x), 1048576.0);
    const auto exponent =
        static_cast<int>(ordered_fmax<double>(__builtin_logb(size), min_exponent));
    const auto steps =
        static_cast<int>(__builtin_rint(__builtin_ldexp(size, fraction_bits - exponent)));
    const int code = ((exponent - min_exponent) << fraction_bits) + steps;
    const int limit = saturation == __NV_SATFINITE ? largest : largest + 1;
    return static_cast<unsigned char>(clamp(code, 0, limit) | (__builtin_signbit(x) ? 0x80 : 0));
  }

  float decode(unsigned byte) const {
    const auto code = static_cast<int>(byte & 0x7f);
    const int binade = clamp((code >> fraction_bits) - 1, 0, code);
    float size = __builtin_ldexpf(static_cast<float>(code - (binade << fraction_bits)),
                                  min_exponent + binade - fraction_bits);
    if (code > largest) {
      size = code == 0x7c ? __builtin_inff() : __builtin_nanf("");
    }
    return (byte & 0x80) != 0 ? -size : size;
  }
};

template <__nv_fp8_interpretation_t Kind>
struct Fp8 {
  __nv_fp8_storage_t __x;

  Fp8() = default;

  template <class Number>
  explicit Fp8(Number value)
      : __x(ByteFormat::of(Kind).encode(static_cast<double>(value), __NV_SATFINITE)) {}

  explicit operator float() const { return ByteFormat::of(Kind).decode(__x); }
  explicit operator double() const { return static_cast<float>(*this); }
  explicit operator __half() const { return static_cast<float>(*this); }
  explicit operator __nv_bfloat16() const { return static_cast<float>(*this); }
  explicit operator bool() const { return (__x & 0x7f) != 0; }

  template <class Integer, If<is_integer<Integer>()> = 0>
  explicit operator Integer() const {
    return to_integer<Integer>(static_cast<float>(*this), Rounding::rz);
  }
};

template <class Vector>
unsigned short encode_pair(Vector pair, __nv_saturation_t saturation,
                           __nv_fp8_interpretation_t kind) {
  const ByteFormat format = ByteFormat::of(kind);
  return static_cast<unsigned short>(format.encode(pair.x, saturation) |
                                     format.encode(pair.y, saturation) << 8);
}

inline float2 decode_pair(unsigned bytes, __nv_fp8_interpretation_t kind) {
  return {ByteFormat::of(kind).decode(bytes), ByteFormat::of(kind).decode(bytes >> 8)};
}

template <__nv_fp8_interpretation_t Kind>
struct Fp8x2 {
  __nv_fp8x2_storage_t __x;

  Fp8x2() = default;

  template <class Vector>
  explicit Fp8x2(Vector pair) : __x(encode_pair(pair, __NV_SATFINITE, Kind)) {}

  explicit operator float2() const { return decode_pair(__x, Kind); }
  explicit operator __half2() const { return __float22half2_rn(decode_pair(__x, Kind)); }
};

template <__nv_fp8_interpretation_t Kind>
struct Fp8x4 {
  __nv_fp8x4_storage_t __x;

  Fp8x4() = default;

  template <class Vector>
  Fp8x4(Vector low, Vector high) : __x(Fp8x2<Kind>(low).__x | Fp8x2<Kind>(high).__x << 16) {}

  template <class Vector>
  explicit Fp8x4(Vector four) : Fp8x4(double2{four.x, four.y}, double2{four.z, four.w}) {}

  explicit operator float4() const {
    const float2 low = decode_pair(__x, Kind);
    const float2 high = decode_pair(__x >> 16, Kind);
    return {low.x, low.y, high.x, high.y};
  }
};

}  // namespace shim
}  // namespace kerndiff

using __nv_fp8_e4m3 = kerndiff::shim::Fp8<__NV_E4M3>;
using __nv_fp8_e5m2 = kerndiff::shim::Fp8<__NV_E5M2>;
using __nv_fp8x2_e4m3 = kerndiff::shim::Fp8x2<__NV_E4M3>;
using __nv_fp8x2_e5m2 = kerndiff::shim::Fp8x2<__NV_E5M2>;
using __nv_fp8x4_e4m3 = kerndiff::shim::Fp8x4<__NV_E4M3>;
using __nv_fp8x4_e5m2 = kerndiff::shim::Fp8x4<__NV_E5M2>;

#define KERNDIFF_TO_FP8(word, Scalar, Vector)                                                     \
  inline __nv_fp8_storage_t __nv_cvt_##word##_to_fp8(Scalar x, __nv_saturation_t saturation,      \
                                                     __nv_fp8_interpretation_t kind) {            \
    return kerndiff::shim::ByteFormat::of(kind).encode(x, saturation);                            \
  }                                                                                               \
  inline __nv_fp8x2_storage_t __nv_cvt_##word##2_to_fp8x2(Vector x, __nv_saturation_t saturation, \
                                                          __nv_fp8_interpretation_t kind) {       \
    return kerndiff::shim::encode_pair(x, saturation, kind);                                      \
  }

KERNDIFF_TO_FP8(float, float, float2)
KERNDIFF_TO_FP8(double, double, double2)
KERNDIFF_TO_FP8(halfraw, __half, __half2)
KERNDIFF_TO_FP8(bfloat16raw, __nv_bfloat16, __nv_bfloat162)

inline __half_raw __nv_cvt_fp8_to_halfraw(__nv_fp8_storage_t x, __nv_fp8_interpretation_t kind) {
  return __half(kerndiff::shim::ByteFormat::of(kind).decode(x));
}

inline __half2_raw __nv_cvt_fp8x2_to_halfraw2(__nv_fp8x2_storage_t x,
                                              __nv_fp8_interpretation_t kind) {
  return __float22half2_rn(kerndiff::shim::decode_pair(x, kind));
}
