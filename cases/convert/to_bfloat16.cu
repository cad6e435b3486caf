#include <cuda_bf16.h>

extern "C" __global__ void k(__nv_bfloat16* out, const float* x) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  out[i] = __float2bfloat16(x[i]);
}
