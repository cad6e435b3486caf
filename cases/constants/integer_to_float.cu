#include "edges.cuh"

extern "C" __global__ void k(double* out) {
  each(IntEdges{}, [&](int x) {
    *out++ = __int2float_rn(x);
    *out++ = __int2float_rz(x);
    *out++ = __int2float_ru(x);
    *out++ = __int2float_rd(x);
    *out++ = __uint2float_rz(x);
    *out++ = __uint2float_ru(x);
  });
  each(LongEdges{}, [&](long long x) {
    *out++ = __ll2float_rz(x);
    *out++ = __ll2float_rd(x);
    *out++ = __ull2float_rn(x);
    *out++ = __ull2float_ru(x);
    *out++ = __ll2double_ru(x);
    *out++ = __ll2double_rz(x);
    *out++ = __ull2double_rd(x);
    *out++ = __ull2double_rn(x);
  });
}
