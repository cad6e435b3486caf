__device__ unsigned trace(unsigned bits) {
  unsigned seen = 0;
  auto test = [&](unsigned n) { seen = seen * 8 + n; return (bits >> n & 1) != 0; };
  bool result = (test(1) && test(2)) || (test(3) && (test(4) || test(5)));
  return seen * 2 + result;
}

extern "C" __global__ void k(unsigned* out, const unsigned* xs) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  unsigned x = xs[i];
  out[i] = trace(x);
}
