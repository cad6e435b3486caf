#include "edges.cuh"

extern "C" __global__ void k(unsigned long long* out) {
  each(IntEdges{}, [&](int x) {
    *out++ = __clz(x);
    *out++ = __ffs(x);
    *out++ = __popc(x);
    *out++ = __brev(x);
  });
  each(LongEdges{}, [&](long long x) {
    *out++ = __clzll(x);
    *out++ = __ffsll(x);
    *out++ = __popcll(x);
    *out++ = __brevll(x);
  });
}
