__device__ __noinline__ void fill(unsigned* to, int count, unsigned seed) {
  for (int n = 0; n < count; ++n) to[n] = seed = seed * 5 + 1;
}

extern "C" __global__ void k(unsigned* out, const unsigned* xs) {
  unsigned i = threadIdx.x;
  unsigned x = xs[i];
  out += 5 * i;
  unsigned lasting[4];
  fill(lasting, 4, x);
  unsigned sum = 0;
  for (int round = 0; round < 3; ++round) {
    if (i >> round & 1) {
      unsigned small[3];
      fill(small, 3, sum);
      sum += small[i % 3];
    } else {
      unsigned large[11];
      fill(large, 11, ~sum);
      lasting[round] += large[i % 11];
    }
  }
  out[0] = sum;
  for (int n = 0; n < 4; ++n) out[1 + n] = lasting[n];
}
