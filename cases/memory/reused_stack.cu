__device__ __noinline__ void fill(unsigned* to, int count, unsigned seed) {
  for (int n = 0; n < count; ++n) to[n] = seed = seed * 5 + 1;
}

extern "C" __global__ void k(unsigned* out, const unsigned* xs) {
  int i = threadIdx.x;
  unsigned x = xs[i];
  out += 2 * i;
  unsigned lasting[5];
  fill(lasting, 5, x);
  unsigned sum = 0;
  for (int round = 0; round < 3; ++round) {
    if (i >> round & 1) {
      unsigned small[3];
      fill(small, 3, sum);
      sum += small[i % 3];
    } else {
      unsigned large[9];
      fill(large, 9, ~sum);
      lasting[round] += large[i % 9];
    }
  }
  out[0] = sum;
  out[1] = lasting[i % 5];
}
