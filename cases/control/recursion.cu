__device__ __noinline__ unsigned walk(unsigned seed, unsigned depth) {
  if (depth == 0) return seed;
  unsigned left = walk(seed * 3 + 1, depth - 1);
  unsigned right = walk(seed ^ left, depth / 2);
  return left * 7 + right + depth;
}

extern "C" __global__ void k(unsigned* out, const unsigned* xs, const unsigned* depths) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  unsigned x = xs[i];
  out[i] = walk(x, depths[i]);
}
