#include <cuda_fp8.h>

extern "C" __global__ void k(float* out, const float* xs, const float* ys) {
  int i = threadIdx.x;
  float x = xs[i];
  float y = ys[i];
  out += 9 * i;
  __nv_fp8x4_e4m3 four(make_float4(x, y, -x, 8 * y));
  __nv_fp8x2_e5m2 two(make_float2(128 * x, y));
  float4 widened = (float4)four;
  out[0] = widened.x;
  out[1] = widened.y;
  out[2] = widened.z;
  out[3] = widened.w;
  out[4] = ((float2)two).x;
  out[5] = ((float2)two).y;
  out[6] = four.__x >> 8;
  out[7] = two.__x;
  out[8] = (float)__nv_fp8_e4m3((int)x);
}
