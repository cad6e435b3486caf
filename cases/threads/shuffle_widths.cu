extern "C" __global__ void k(unsigned* out, const unsigned* in) {
  int i = blockIdx.x * 32 + threadIdx.x;
  int width = 1 << blockIdx.x;
  unsigned x = in[i];
  out += 4 * i;
  out[0] = __shfl_sync(0xffffffff, x, x >> 27, width);
  out[1] = __shfl_up_sync(0xffffffff, x, blockIdx.x, width);
  out[2] = __shfl_down_sync(0xffffffff, x, width / 2, width);
  out[3] = __shfl_xor_sync(0xffffffff, x, 5, width);
}
