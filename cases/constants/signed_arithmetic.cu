#include "edges.cuh"

extern "C" __global__ void k(long long* out) {
  each_pair(IntEdges{}, [&](int x, int y) {
    bool divides = y != 0 && y != -1;
    *out++ = divides ? x / y : 0;
    *out++ = divides ? x % y : 0;
    *out++ = x >> (y & 31);
    *out++ = (long long)x * y;
    *out++ = min(x, y);
    *out++ = (x < y) + 2 * ((unsigned)x < (unsigned)y);
  });
}
