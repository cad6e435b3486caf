__device__ __noinline__ signed char add(signed char a, unsigned char b) { return a + b; }
__device__ __noinline__ unsigned short subtract(short a, unsigned short b) { return a - b; }
__device__ __noinline__ bool below(signed char a, unsigned short b, bool flip) {
  return (a < b) != flip;
}
__device__ __noinline__ long long widen(bool a, signed char b, float c, short d, long long e) {
  return (a + b * 3 + (long long)c * 5) ^ d * 7 ^ e;
}

extern "C" __global__ void k(long long* out, const unsigned* xs, const unsigned* ys) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  unsigned x = xs[i];
  unsigned y = ys[i];
  out += 6 * i;
  out[0] = add(x, y);
  out[1] = (unsigned char)add(y, x >> 8);
  out[2] = subtract(x, y);
  out[3] = (short)subtract(y, x >> 16);
  out[4] = below(x, y >> 8, y & 1);
  out[5] = widen(x, y, (short)x, y >> 4, x);
}
