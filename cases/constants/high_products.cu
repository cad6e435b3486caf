#include "edges.cuh"

extern "C" __global__ void k(unsigned long long* out) {
  each_pair(IntEdges{}, [&](int x, int y) {
    *out++ = __mulhi(x, y);
    *out++ = __umulhi(x, y);
  });
  each_pair(LongEdges{}, [&](long long x, long long y) {
    *out++ = __mul64hi(x, y);
    *out++ = __umul64hi(x, y);
  });
}
