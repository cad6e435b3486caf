#include <cuda_bf16.h>

__device__ float rounded(float x) { return __bfloat162float(__float2bfloat16(x)); }

extern "C" __global__ void k(
    float* out, const __nv_bfloat16* xs, const __nv_bfloat16* ys, const float* zs) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  __nv_bfloat16 x = xs[i];
  __nv_bfloat16 y = ys[i];
  float z = zs[i];
  out += 6 * i;
  float a = __bfloat162float(x);
  float b = __bfloat162float(y);
  out[0] = rounded(a + b);
  out[1] = rounded(rounded(a * b) + a);
  out[2] = rounded(a / b);
  out[3] = rounded(z) - z;
  out[4] = rounded(rounded(z));
  out[5] = __bfloat162float(__float2bfloat16_rz(z)) - rounded(z);
}
