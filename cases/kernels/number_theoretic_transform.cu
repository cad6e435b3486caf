constexpr unsigned prime = 998244353;

// a b / 2^32, modulo the prime.
__device__ unsigned times(unsigned a, unsigned b) {
  unsigned long long product = (unsigned long long)a * b;
  unsigned multiple = unsigned(product) * 998244351u;
  unsigned reduced = (product + (unsigned long long)multiple * prime) >> 32;
  return min(reduced, reduced - prime);
}

__device__ unsigned power(unsigned base, unsigned exponent) {
  unsigned result = (1ULL << 32) % prime;
  for (; exponent > 0; exponent /= 2, base = times(base, base)) {
    if (exponent % 2) result = times(result, base);
  }
  return result;
}

extern "C" __global__ void k(unsigned* values) {
  __shared__ unsigned sides[2][64];
  unsigned t = threadIdx.x;
  unsigned a = values[t], b = values[t + 32];
  // 3 generates all the residues, so this is a 64th root of one.
  unsigned root = power((3ULL << 32) % prime, (prime - 1) / 64);
#pragma unroll 1
  for (unsigned stage = 0; stage < 6; ++stage) {
    unsigned span = 1 << stage, offset = t % span;
    unsigned* side = sides[stage % 2];
    b = times(b, power(root, offset * (32 >> stage)));
    side[2 * t - offset] = (a + b) % prime;
    side[2 * t - offset + span] = (a + prime - b) % prime;
    __syncthreads();
    a = side[t];
    b = side[t + 32];
  }
  values[t] = a;
  values[t + 32] = b;
}
