extern "C" __global__ void k(float* out, const unsigned long long* xs, const unsigned* ns) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  unsigned long long x = xs[i];
  unsigned n = ns[i];
  out += 5 * i;
  // Just above, on and just below a tie of the floats.
  unsigned long long near = (x >> 40 << 40 | 1ULL << 63 | 1ULL << 39) + n % 3 - 1;
  long long negative = -(long long)(near >> 1);
  out[0] = (float)near;
  out[1] = (float)(double)near;
  out[2] = (float)negative;
  out[3] = (float)(double)negative;
  out[4] = (float)((double)(unsigned)(near >> 32) + 0.25);
}
