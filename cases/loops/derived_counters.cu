extern "C" __global__ void k(long long* out, const int* xs, const unsigned* ys, const int* counts) {
  int i = threadIdx.x;
  int x = xs[i];
  unsigned y = ys[i];
  out += 4 * i;
  long long products = 0;
  long long quotients = 0;
  long long remainders = 0;
  long long narrowed = 0;
  for (int n = x; n < x + counts[i]; ++n) {
    products += n * y;
    quotients = quotients * 3 + n / 4 + (n >> 2);
    remainders = remainders * 3 + n % 3;
    narrowed += (signed char)(n * 37);
  }
  out[0] = products;
  out[1] = quotients;
  out[2] = remainders;
  out[3] = narrowed;
}
