#include "edges.cuh"

// The least normal float, a third, and the floats on and beside 1.
using Fractions = Values<unsigned, 0x00800000, 0x3eaaaaab, 0x3f7fffff, 0x3f800000, 0x3f800001>;

extern "C" __global__ void k(float* out) {
  auto saturate = [&](unsigned bits) { *out++ = __saturatef(__uint_as_float(bits)); };
  each(FloatEdges{}, saturate);
  each(Fractions{}, saturate);
}
