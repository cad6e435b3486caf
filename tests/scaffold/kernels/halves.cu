#include <cuda_bf16.h>
#include <cuda_fp16.h>

__global__ void blend(const __half2* a, __half scale, const __nv_bfloat16* b, __half2* out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) out[i] = a[i] * __half2half2(scale) + __float2half2_rn(__bfloat162float(b[i]));
}
