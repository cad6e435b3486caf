#include <cuda_bf16.h>
#include <cuda_fp16.h>

extern "C" __global__ void k(float* floats, double* doubles, __half* halves,
                             __nv_bfloat16* bfloats, const float* in) {
  unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  float x = in[i];
  unsigned bin = i % 4;
  atomicAdd(&floats[bin], x);
  atomicAdd_system(&doubles[bin], x);
  atomicAdd_block(&doubles[4 + blockIdx.x], x);
  atomicAdd(&halves[bin], __float2half(x));
  atomicAdd((__half2*)halves + 2, __floats2half2_rn(x, 1));
  atomicAdd(&bfloats[bin], __float2bfloat16(x));
  atomicAdd((__nv_bfloat162*)bfloats + 2, __floats2bfloat162_rn(x, 1));
}
