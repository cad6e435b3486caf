#include <cuda_fp16.h>

extern "C" __global__ void k(float* out, const __half* values) {
  int i = threadIdx.x;
  out += 4 * i;
  __half narrow = __float2half(0.3f);
  __half2 pair = __float2half2_rn(0.7f);
  float wide = 0;
  for (int step = 0; step < (i & 31); ++step) {
    __half value = values[i + step];
    narrow = __hadd(narrow, value);
    pair = __hfma2(__halves2half2(value, narrow), __floats2half2_rn(0.3f, -0.01f), pair);
    wide = fmaf(__half2float(value), 0.3f, wide);
  }
  out[0] = __half2float(narrow);
  out[1] = __low2float(pair);
  out[2] = __high2float(pair);
  out[3] = wide;
}
