#include "edges.cuh"

extern "C" __global__ void k(float* out) {
  // Adding zero hides the sign of a zero, which is not documented.
  each(FloatEdges{}, [&](unsigned bits) { *out++ = __saturatef(__uint_as_float(bits)) + 0.0f; });
}
