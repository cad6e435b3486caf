#include "edges.cuh"

// -0, the least subnormal, a third, 1, 1.7, -1.7 and the largest float.
using Operands = Values<unsigned, 0x80000000, 1, 0x3eaaaaab, 0x3f800000, 0x3fd9999a, 0xbfd9999a,
                        0x7f7fffff>;

extern "C" __global__ void k(float* out) {
  each_pair(Operands{}, [&](unsigned first, unsigned second) {
    float x = __uint_as_float(first);
    float y = __uint_as_float(second);
    *out++ = __fadd_rd(x, y);
    *out++ = __fadd_ru(x, y);
    *out++ = __fsub_rz(x, y);
    *out++ = __fmul_rz(x, y);
    *out++ = __fmul_ru(x, y);
    *out++ = __fdiv_rd(x, y);
    *out++ = __fmaf_rd(x, y, -x);
    *out++ = __fmaf_ru(x, y, y);
  });
}
