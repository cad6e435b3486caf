extern "C" __global__ void k(int* with_sign, unsigned* without, const float* x) {
  int i = threadIdx.x;
  with_sign[i] = __float2int_rz(x[i]);
  without[i] = __float2uint_rz(x[i]);
}
