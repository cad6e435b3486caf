#include <cuda_bf16.h>

extern "C" __global__ void k(__nv_bfloat16* out, const float* xs, const long long* ns) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  float x = xs[i];
  long long n = ns[i];
  out += 30 * i;
  out[0] = __float2bfloat16_rn(x);
  out[1] = __float2bfloat16_rz(x);
  out[2] = __float2bfloat16_ru(x);
  out[3] = __float2bfloat16_rd(x);
  out[4] = __short2bfloat16_rn(n);
  out[5] = __short2bfloat16_rz(n);
  out[6] = __short2bfloat16_ru(n);
  out[7] = __short2bfloat16_rd(n);
  out[8] = __ushort2bfloat16_rn(n);
  out[9] = __ushort2bfloat16_rz(n);
  out[10] = __ushort2bfloat16_ru(n);
  out[11] = __ushort2bfloat16_rd(n);
  out[12] = __int2bfloat16_rn(n);
  out[13] = __int2bfloat16_rz(n);
  out[14] = __int2bfloat16_ru(n);
  out[15] = __int2bfloat16_rd(n);
  out[16] = __uint2bfloat16_rn(n);
  out[17] = __uint2bfloat16_rz(n);
  out[18] = __uint2bfloat16_ru(n);
  out[19] = __uint2bfloat16_rd(n);
  out[20] = __ll2bfloat16_rn(n);
  out[21] = __ll2bfloat16_rz(n);
  out[22] = __ll2bfloat16_ru(n);
  out[23] = __ll2bfloat16_rd(n);
  out[24] = __ull2bfloat16_rn(n);
  out[25] = __ull2bfloat16_rz(n);
  out[26] = __ull2bfloat16_ru(n);
  out[27] = __ull2bfloat16_rd(n);
  out[28] = __double2bfloat16(x * (1 + 0x1p-40));
  out[29] = __high2bfloat16(__floats2bfloat162_rn(-x, x));
}
