__device__ unsigned divisor(unsigned a, unsigned b) { return b == 0 ? a : divisor(b, a % b); }
__device__ unsigned product(unsigned n) { return n == 0 ? 1 : (2 * n + 1) * product(n - 1); }
__device__ unsigned alternating(unsigned n) { return n == 0 ? 7 : n * n - alternating(n - 1); }
__device__ unsigned chained(const unsigned* above, unsigned n) {
  unsigned here = *above * 3 + n;
  return n == 0 ? *above : chained(&here, n - 1);
}

extern "C" __global__ void k(unsigned* out, const unsigned* xs, const unsigned* ns) {
  int i = threadIdx.x;
  unsigned x = xs[i];
  unsigned n = ns[i];
  out += 4 * i;
  out[0] = divisor(x % 5040, 12 * n);
  out[1] = product(n);
  out[2] = alternating(n);
  out[3] = chained(&x, n % 8);
}
