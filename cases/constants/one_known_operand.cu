#include "edges.cuh"

extern "C" __global__ void k(long long* out, const int* xs) {
  int i = threadIdx.x;
  int x = xs[i];
  out += 56 * i;
  each(Values<int, 0, 1, -1, 2, 0x10000, 0x7fffffff, -0x7fffffff - 1>{}, [&](int known) {
    *out++ = __mulhi(x, known);
    *out++ = __umulhi(known, x);
    *out++ = __mul64hi(x, known);
    *out++ = __umul64hi(x, known);
    *out++ = __sad(x, known, 1);
    *out++ = __usad(known, x, x);
    *out++ = __rhadd(x, known);
    *out++ = umin(x, known);
  });
}
