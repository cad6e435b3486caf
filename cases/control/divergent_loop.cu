__device__ unsigned collatz_steps(unsigned long long n) {
  unsigned steps = 0;
  for (; n != 1; ++steps) n = n % 2 ? 3 * n + 1 : n / 2;
  return steps;
}

extern "C" __global__ void k(unsigned* out, const unsigned* xs) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  out[i] = collatz_steps(xs[i] + 1ull);
}
