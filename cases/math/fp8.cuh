// Reads fp8 bits as a float with integer arithmetic alone, so that a check of NVIDIA's narrowing
// does not rest on its widening.

#include <cuda_fp8.h>

__device__ inline float value_of(unsigned bits, int fraction_bits, int bias, unsigned first_nan) {
  const unsigned magnitude = bits & 0x7f;
  const int field = magnitude >> fraction_bits;
  unsigned steps = magnitude & ((1u << fraction_bits) - 1);
  const int exponent = (field == 0 ? 1 : field) - bias - fraction_bits;
  steps += field == 0 ? 0 : 1u << fraction_bits;
  const int top = 31 - __clz(steps | 1);
  unsigned wide = ((exponent + top + 126) << 23) + (steps << (23 - top));
  wide = steps == 0 ? 0 : wide;
  wide = magnitude >= first_nan ? 0x7fffffff : wide;
  return __uint_as_float(wide | (bits & 0x80) << 24);
}

__device__ inline float e4m3_value(unsigned bits) {
  return value_of(bits, 3, 7, 0x7f);
}

__device__ inline float e5m2_value(unsigned bits) {
  const bool is_infinite = (bits & 0x7f) == 0x7c;
  return is_infinite ? __uint_as_float(0x7f800000 | (bits & 0x80) << 24)
                     : value_of(bits, 2, 15, 0x7d);
}
