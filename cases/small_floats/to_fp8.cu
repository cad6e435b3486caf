#include <cuda_fp8.h>

extern "C" __global__ void k(unsigned short* out, const float* xs) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  // The sign of a converted NaN is open, so there is none.
  float x = isnan(xs[i]) ? 0 : xs[i];
  float2 pair = make_float2(x, -0.5f * x);
  // On x, or off it by less than a float can hold.
  double near = x * (1 + (i % 3 - 1) * 0x1p-52);
  out += 10 * i;
  out[0] = __nv_cvt_float_to_fp8(x, __NV_SATFINITE, __NV_E4M3);
  out[1] = __nv_cvt_float_to_fp8(x, __NV_NOSAT, __NV_E4M3);
  out[2] = __nv_cvt_double_to_fp8(near, __NV_SATFINITE, __NV_E4M3);
  out[3] = __nv_cvt_float2_to_fp8x2(pair, __NV_SATFINITE, __NV_E4M3);
  out[4] = __nv_cvt_halfraw_to_fp8(__float2half(x), __NV_SATFINITE, __NV_E4M3);
  out[5] = __nv_cvt_float_to_fp8(x, __NV_SATFINITE, __NV_E5M2);
  out[6] = __nv_cvt_float_to_fp8(x, __NV_NOSAT, __NV_E5M2);
  out[7] = __nv_cvt_double_to_fp8(near, __NV_SATFINITE, __NV_E5M2);
  out[8] = __nv_cvt_float2_to_fp8x2(pair, __NV_SATFINITE, __NV_E5M2);
  out[9] = __nv_cvt_halfraw_to_fp8(__float2half(x), __NV_SATFINITE, __NV_E5M2);
}
