#include <cuda_fp8.h>

extern "C" __global__ void k(float* out, const __half* xs, const __half* ys) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  float x = __half2float(xs[i]);
  float y = __half2float(ys[i]);
  out += 9 * i;
  __nv_fp8x4_e4m3 four(make_float4(x, y, -x, 1.1f * y));
  __nv_fp8x2_e5m2 two(make_float2(1.1f * x, y));
  float4 widened = (float4)four;
  out[0] = widened.x;
  out[1] = widened.y;
  out[2] = widened.z;
  out[3] = widened.w;
  out[4] = ((float2)two).x;
  out[5] = ((float2)two).y;
  // The bits of a converted NaN are open.
  bool has_nan = isnan(x) || isnan(y);
  out[6] = has_nan ? 0 : four.__x >> 8;
  out[7] = has_nan ? 0 : two.__x;
  out[8] = (float)__nv_fp8_e4m3(i - 1024);
}
