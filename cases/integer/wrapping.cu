extern "C" __global__ void k(unsigned* out, const unsigned* xs, const unsigned* ys) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  unsigned x = xs[i];
  unsigned y = ys[i];
  out += 5 * i;
  out[0] = x + y;
  out[1] = x - y;
  out[2] = x * y;
  out[3] = x * y + x;
  out[4] = 0u - x;
}
