#include "edges.cuh"

// Ties that go up to the even neighbour, and values on either side of a tie, of both signs.
using InexactInts = Values<int, 0x1000003, -0x1000003, -0x12345679, -0x40000041, -0x6789abcd>;
using InexactLongs = Values<long long, 0x20000060000003, -0x20000000000003, -0x123456789abcdef1,
                            -0x4000004000000001, -0x6789ab4def012b45>;

extern "C" __global__ void k(double* out) {
  auto convert_int = [&](int x) {
    *out++ = __int2float_rn(x);
    *out++ = __int2float_rz(x);
    *out++ = __int2float_ru(x);
    *out++ = __int2float_rd(x);
    *out++ = __uint2float_rz(x);
    *out++ = __uint2float_ru(x);
  };
  auto convert_long = [&](long long x) {
    *out++ = __ll2float_rz(x);
    *out++ = __ll2float_rd(x);
    *out++ = __ull2float_rn(x);
    *out++ = __ull2float_ru(x);
    *out++ = __ll2double_ru(x);
    *out++ = __ll2double_rz(x);
    *out++ = __ull2double_rd(x);
    *out++ = __ull2double_rn(x);
  };
  each(IntEdges{}, convert_int);
  each(InexactInts{}, convert_int);
  each(LongEdges{}, convert_long);
  each(InexactLongs{}, convert_long);
}
