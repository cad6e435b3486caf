#include <cuda_fp8.h>

__global__ void requantise(__nv_fp8_e5m2* y, const __nv_fp8_e4m3* x, __nv_fp8_e4m3 gain, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) y[i] = __nv_fp8_e5m2(static_cast<float>(x[i]) * static_cast<float>(gain));
}
