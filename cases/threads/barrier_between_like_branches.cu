extern "C" __global__ void k(unsigned* out, const unsigned* in) {
  __shared__ unsigned slots[64];
  unsigned i = threadIdx.x;
  unsigned x = in[blockIdx.x * 64 + i];
  bool odd = x & 1;
  if (odd) {
    slots[i] = 0xffffffff / x;
  } else {
    slots[i] = x * x;
  }
  __syncthreads();
  if (odd) {
    out[blockIdx.x * 64 + i] = slots[63 - i] % x;
  } else {
    out[blockIdx.x * 64 + i] = slots[i ^ 32] + x;
  }
}
