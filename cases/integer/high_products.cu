extern "C" __global__ void k(
    unsigned long long* out, const unsigned long long* xs, const unsigned long long* ys) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  unsigned long long x = xs[i];
  unsigned long long y = ys[i];
  out += 4 * i;
  out[0] = __umul64hi(x, y);
  out[1] = __mul64hi(x, y);
  out[2] = __umulhi(x, y);
  out[3] = __mulhi(x, y);
}
