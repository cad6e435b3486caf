#include "edges.cuh"

extern "C" __global__ void k(float* out) {
  each(FloatEdges{}, [&](unsigned bits) {
    float x = __uint_as_float(bits);
    *out++ = floorf(x);
    *out++ = ceilf(x);
    *out++ = truncf(x);
    *out++ = rintf(x);
    *out++ = roundf(x);
    *out++ = nearbyint((double)x);
    *out++ = round((double)x);
  });
}
