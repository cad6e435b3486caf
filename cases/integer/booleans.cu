extern "C" __global__ void k(int* out, const int* xs, const unsigned long long* ys) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  int x = xs[i];
  unsigned long long y = ys[i];
  out += 10 * i;
  bool p = x;
  bool q = y & 0xffffffff00000000ULL;
  bool r = (unsigned char)x;
  bool sum = p;
  sum += q;
  bool difference = p;
  difference -= r;
  out[0] = p + q + r;
  out[1] = -p & x;
  out[2] = ~q;
  out[3] = (p ^ q) << 31 >> 3;
  out[4] = p < q;
  out[5] = p - r >= q;
  out[6] = sum;
  out[7] = difference;
  out[8] = p ? -q : r;
  out[9] = (p == q) != r;
}
