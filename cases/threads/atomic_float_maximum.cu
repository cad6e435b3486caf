extern "C" __global__ void k(float* largest, const float* in) {
  float x = in[threadIdx.x];
  float* cell = &largest[threadIdx.x % 64];
  if (signbit(x)) {
    atomicMin((unsigned*)cell, __float_as_uint(x));
  } else {
    atomicMax((int*)cell, __float_as_int(x));
  }
}
