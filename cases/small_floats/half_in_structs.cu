#include <cuda_fp16.h>

struct Sample { __half first; unsigned char tag; __half2 pair; __half rest[3]; };
__device__ __noinline__ Sample turned(Sample sample) {
  return {sample.rest[sample.tag], 1, __lowhigh2highlow(sample.pair),
          {sample.first, sample.rest[0], __high2half(sample.pair)}};
}

extern "C" __global__ void k(__half* out, const __half* xs, const __half* ys) {
  int i = threadIdx.x;
  __half x = xs[i];
  __half y = ys[i];
  out += 6 * i;
  Sample sample{x, (unsigned char)(i % 3), __halves2half2(y, __hneg(x)),
                {__habs(y), __hadd(x, y), __int2half_rn(1001 * (i - 32))}};
  sample = turned(sample);
  out[0] = sample.first;
  out[1] = __low2half(sample.pair);
  out[2] = __high2half(sample.pair);
  out[3] = sample.rest[0];
  out[4] = sample.rest[sample.tag];
  out[5] = sample.rest[2];
}
