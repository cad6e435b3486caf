#include "edges.cuh"

// A result outside the integer's range is undefined. These are 0, the least subnormal, just under
// 0.5, 0.5, 0.875, 1.5, 2.5, 1234.8, 2^23 - 0.5, 2^23 + 1 and the last float below 2^31.
using Magnitudes = Values<unsigned, 0, 1, 0x3effffff, 0x3f000000, 0x3f600000, 0x3fc00000,
                          0x40200000, 0x449a599a, 0x4affffff, 0x4b000001, 0x4effffff>;

extern "C" __global__ void k(long long* out) {
  each(Magnitudes{}, [&](unsigned bits) {
    float x = __uint_as_float(bits);
    *out++ = __float2int_rn(x);
    *out++ = __float2int_rz(-x);
    *out++ = __float2int_ru(x);
    *out++ = __float2int_rd(-x);
    *out++ = __float2uint_rn(2 * x);
    *out++ = __float2uint_rz(1.75f * x);
    *out++ = __float2uint_ru(2 * x);
    *out++ = __float2ll_rd(-x);
    *out++ = __float2ll_rn(-x);
    *out++ = __float2ull_ru(x * 0x1p33f);
    *out++ = __double2int_rn(-x);
    *out++ = __double2ull_rz(x * 0x1p33);
  });
}
