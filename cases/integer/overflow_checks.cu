extern "C" __global__ void k(unsigned* out, const unsigned* xs, const unsigned* ys) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  unsigned x = xs[i];
  unsigned y = ys[i];
  out += 8 * i;
  int a = x;
  int b = y;
  unsigned sum = x + y;
  out[0] = sum < x;
  out[1] = x > ~y;
  out[2] = x - y > x;
  out[3] = x != 0 && x * y / x != y;
  out[4] = (unsigned long long)x * y > 0xffffffffu;
  out[5] = (long long)a + b != (int)sum;
  out[6] = (long long)a * b != (int)(x * y);
  out[7] = ((x ^ sum) & (y ^ sum)) >> 31;
}
