extern "C" __global__ void k(unsigned* out, const unsigned* in) {
  __shared__ unsigned slots[64];
  unsigned i = threadIdx.x;
  unsigned half = i & 16 ? 0xffff0000 : 0x0000ffff;
  unsigned x = in[i];
  // The upper half takes more rounds, so the halves part.
  for (unsigned round = 1; round < (i & 16 ? 5 : 3); ++round) {
    slots[i] = x;
    __syncwarp(half);
    x = x * 31 + slots[i ^ 3 * round];
    __syncwarp(half);
  }
  out[i] = x;
}
