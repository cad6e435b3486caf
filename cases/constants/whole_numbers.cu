#include "edges.cuh"

// 0.75, -1.75, -3.5 and 2^23 - 0.5.
using Fractions = Values<unsigned, 0x3f400000, 0xbfe00000, 0xc0600000, 0x4affffff>;

// -0, the least subnormal, just under 0.5, -0.5, 0.75, -1.5, 2.5, -(2^52 - 0.5), 2^52 + 1,
// -infinity and NaN.
using Doubles = Values<unsigned long long, 0x8000000000000000, 1, 0x3fdfffffffffffff,
                       0xbfe0000000000000, 0x3fe8000000000000, 0xbff8000000000000,
                       0x4004000000000000, 0xc32fffffffffffff, 0x4330000000000001,
                       0xfff0000000000000, 0x7ff8000000000000>;

extern "C" __global__ void k(float* out, double* wide) {
  auto round_float = [&](unsigned bits) {
    float x = __uint_as_float(bits);
    *out++ = floorf(x);
    *out++ = ceilf(x);
    *out++ = truncf(x);
    *out++ = rintf(x);
    *out++ = roundf(x);
  };
  each(FloatEdges{}, round_float);
  each(Fractions{}, round_float);
  each(Doubles{}, [&](unsigned long long bits) {
    double x = __longlong_as_double(bits);
    *wide++ = floor(x);
    *wide++ = ceil(x);
    *wide++ = nearbyint(x);
    *wide++ = round(x);
  });
}
