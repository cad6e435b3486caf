__device__ unsigned median_digit(unsigned x) {
  unsigned char counts[16] = {};
  for (int digit = 0; digit < 8; ++digit) ++counts[x >> 4 * digit & 15];
  unsigned value = 0;
  for (unsigned seen = counts[0]; seen < 4; seen += counts[value]) ++value;
  return value;
}

extern "C" __global__ void k(unsigned* out, const unsigned* xs) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  unsigned x = xs[i];
  out[i] = median_digit(x);
}
