#include <cuda_fp8.h>

extern "C" __global__ void k(float* out, const unsigned char* codes) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  unsigned char code = codes[i];
  out += 4 * i;
  out[0] = __half2float(__nv_cvt_fp8_to_halfraw(code, __NV_E4M3));
  out[1] = __half2float(__nv_cvt_fp8_to_halfraw(code, __NV_E5M2));
  out[2] = __high2float(__half2(__nv_cvt_fp8x2_to_halfraw2(code << 8 | 1, __NV_E4M3)));
  out[3] = __high2float(__half2(__nv_cvt_fp8x2_to_halfraw2(code << 8 | 1, __NV_E5M2)));
}
