__device__ void accumulate(unsigned* __restrict__ to, const unsigned* __restrict__ from) {
  to[0] += from[0];
  to[1] ^= from[1] + to[0];
}

extern "C" __global__ void k(unsigned* out, const unsigned* words) {
  int i = threadIdx.x;
  out += 4 * i;
  // Each promise holds for one call, and the next call swaps the roles.
  accumulate(out, out + 2);
  accumulate(out + 2, out);
  accumulate(out, words + 2 * i);
  accumulate(out + 2, out);
}
