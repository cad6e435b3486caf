#include <cuda_bf16.h>

extern "C" __global__ void k(long long* out, const __nv_bfloat16* xs) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  __nv_bfloat16 x = xs[i];
  out += 24 * i;
  out[0] = __bfloat162short_rn(x);
  out[1] = __bfloat162short_rz(x);
  out[2] = __bfloat162short_ru(x);
  out[3] = __bfloat162short_rd(x);
  out[4] = __bfloat162ushort_rn(x);
  out[5] = __bfloat162ushort_rz(x);
  out[6] = __bfloat162ushort_ru(x);
  out[7] = __bfloat162ushort_rd(x);
  out[8] = __bfloat162int_rn(x);
  out[9] = __bfloat162int_rz(x);
  out[10] = __bfloat162int_ru(x);
  out[11] = __bfloat162int_rd(x);
  out[12] = __bfloat162uint_rn(x);
  out[13] = __bfloat162uint_rz(x);
  out[14] = __bfloat162uint_ru(x);
  out[15] = __bfloat162uint_rd(x);
  out[16] = __bfloat162ll_rn(x);
  out[17] = __bfloat162ll_rz(x);
  out[18] = __bfloat162ll_ru(x);
  out[19] = __bfloat162ll_rd(x);
  out[20] = __bfloat162ull_rn(x);
  out[21] = __bfloat162ull_rz(x);
  out[22] = __bfloat162ull_ru(x);
  out[23] = __bfloat162ull_rd(x);
}
