#include <cuda_fp16.h>

extern "C" __global__ void k(long long* out, const __half* xs) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  __half x = xs[i];
  out += 24 * i;
  out[0] = __half2short_rn(x);
  out[1] = __half2short_rz(x);
  out[2] = __half2short_ru(x);
  out[3] = __half2short_rd(x);
  out[4] = __half2ushort_rn(x);
  out[5] = __half2ushort_rz(x);
  out[6] = __half2ushort_ru(x);
  out[7] = __half2ushort_rd(x);
  out[8] = __half2int_rn(x);
  out[9] = __half2int_rz(x);
  out[10] = __half2int_ru(x);
  out[11] = __half2int_rd(x);
  out[12] = __half2uint_rn(x);
  out[13] = __half2uint_rz(x);
  out[14] = __half2uint_ru(x);
  out[15] = __half2uint_rd(x);
  out[16] = __half2ll_rn(x);
  out[17] = __half2ll_rz(x);
  out[18] = __half2ll_ru(x);
  out[19] = __half2ll_rd(x);
  out[20] = __half2ull_rn(x);
  out[21] = __half2ull_rz(x);
  out[22] = __half2ull_ru(x);
  out[23] = __half2ull_rd(x);
}
