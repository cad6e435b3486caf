#include <cuda_fp16.h>

extern "C" __global__ void k(
    __half2* out, const __half2* xs, const __half2* ys, const __half2* zs) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  __half2 x = xs[i];
  __half2 y = ys[i];
  __half2 z = zs[i];
  out += 17 * i;
  out[0] = __hadd2(x, y);
  out[1] = __hsub2(x, y);
  out[2] = __hmul2(x, y);
  out[3] = __hfma2(x, y, z);
  out[4] = __hsub2_sat(x, y);
  out[5] = __hfma2_sat(x, y, z);
  out[6] = __hfma2_relu(x, y, z);
  out[7] = __hneg2(x);
  out[8] = __habs2(x);
  out[9] = __hmin2(x, y);
  out[10] = __hmax2_nan(x, y);
  out[11] = __hlt2(x, y);
  out[12] = __hgeu2(x, y);
  out[13] = __hisnan2(x);
  out[14] = __lowhigh2highlow(x);
  out[15] = __lows2half2(x, y);
  out[16] = __highs2half2(x, y);
}
