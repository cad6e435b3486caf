#include "edges.cuh"

extern "C" __global__ void k(unsigned* out) {
  each_pair(IntEdges{}, [&](int x, int y) {
    *out++ = __hadd(x, y);
    *out++ = __rhadd(x, y);
    *out++ = __uhadd(x, y);
    *out++ = __urhadd(x, y);
    *out++ = __sad(x, y, 5);
    *out++ = __usad(x, y, 5);
  });
}
