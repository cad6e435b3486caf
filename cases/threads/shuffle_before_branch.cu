extern "C" __global__ void k(unsigned* out, const unsigned* in) {
  unsigned x = in[threadIdx.x];
  unsigned neighbour = __shfl_xor_sync(0xffffffff, x, 1);
  unsigned odd_lanes = __ballot_sync(0xffffffff, x & 1);
  if (x & 2) {
    out[threadIdx.x] = neighbour / (x >> 20 | 1);
  } else if (x & 4) {
    out[threadIdx.x] = odd_lanes;
  }
}
