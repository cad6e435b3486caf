#include <cuda_fp8.h>

__global__ void k(float* wide, FP8* scaled, FP8* saturated, const FP8* x, const float* y,
                  FP8 factor) {
  const int i = threadIdx.x;
  wide[i] = static_cast<float>(x[i]);
  scaled[i].__x = __nv_cvt_float_to_fp8(static_cast<float>(x[i]) * static_cast<float>(factor),
                                        __NV_NOSAT, KIND);
  saturated[i] = FP8(static_cast<float>(x[i]) * y[i]);
}
