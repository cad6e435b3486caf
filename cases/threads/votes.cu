extern "C" __global__ void k(unsigned* out, const unsigned* in) {
  unsigned x = in[threadIdx.x];
  out += 4 * threadIdx.x;
  out[0] = __ballot_sync(0xffffffff, x & 1);
  out[1] = __any_sync(0xffffffff, x % 61 == 0) != 0;
  out[2] = __all_sync(0xffffffff, x % 61 != 1) != 0;
  out[3] = __syncthreads_count(x & 2);
}
