#include "edges.cuh"

extern "C" __global__ void k(unsigned char* out) {
  each_pair(FloatEdges{}, [&](unsigned first, unsigned second) {
    float x = __uint_as_float(first);
    float y = __uint_as_float(second);
    *out++ = (x < y) | (x <= y) << 1 | (x == y) << 2 | (x != y) << 3 | !(x > y) << 4;
  });
}
