__device__ unsigned add(unsigned a, unsigned b) { return a + b; }
__device__ unsigned mix(unsigned a, unsigned b) { return a * 33 ^ b; }
__device__ unsigned low(unsigned a, unsigned b) { return a < b ? a : b; }
__device__ unsigned (*table[3])(unsigned, unsigned) = {add, mix, low};

extern "C" __global__ void k(unsigned* out, const unsigned* xs, const unsigned* ys) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  unsigned x = xs[i];
  unsigned y = ys[i];
  out[i] = table[x % 3](x, y);
}
