extern "C" __global__ void k(int* out, const int* in) {
  int x = in[threadIdx.x];
  out += 4 * threadIdx.x;
  out[0] = __shfl_sync(0xffffffff, x, x & 31);
  out[1] = __shfl_up_sync(0xffffffff, x, 3, 8);
  out[2] = __shfl_down_sync(0xffffffff, x, 5, 16);
  out[3] = __shfl_xor_sync(0xffffffff, x, 21);
}
