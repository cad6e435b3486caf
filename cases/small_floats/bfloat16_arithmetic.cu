#include <cuda_bf16.h>

extern "C" __global__ void k(
    __nv_bfloat16* out, const __nv_bfloat16* xs, const __nv_bfloat16* ys, const __nv_bfloat16* zs) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  __nv_bfloat16 x = xs[i];
  __nv_bfloat16 y = ys[i];
  __nv_bfloat16 z = zs[i];
  out += 18 * i;
  out[0] = __hadd(x, y);
  out[1] = __hsub(x, y);
  out[2] = __hmul(x, y);
  out[3] = __hfma(x, y, z);
  out[4] = __hadd_sat(x, y);
  out[5] = __hmul_sat(x, y);
  out[6] = __hfma_sat(x, y, z);
  out[7] = __hfma_relu(x, y, z);
  out[8] = __hneg(x);
  out[9] = __habs(x);
  out[10] = __hmin(x, y);
  out[11] = __hmax(x, y);
  out[12] = __hmin_nan(x, y);
  out[13] = __hmax_nan(x, y);
  out[14] = hceil(x);
  out[15] = hfloor(x);
  out[16] = htrunc(x);
  out[17] = hrint(x);
}
