#include "edges.cuh"

extern "C" __global__ void k(unsigned* out) {
  each_pair(IntEdges{}, [&](int x, int y) {
    *out++ = __mul24(x, y);
    *out++ = __umul24(x, y);
  });
}
