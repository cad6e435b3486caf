#include <cuda_fp16.h>

extern "C" __global__ void k(__half* out, const float* x) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  out[i] = __float2half(x[i]);
}
