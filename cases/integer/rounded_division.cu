extern "C" __global__ void k(long long* out, const int* xs, const int* ys) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  int x = xs[i];
  int y = ys[i];
  out += 9 * i;
  int divisor = y == 0 || y == -1 ? -3 : y;
  int quotient = x / divisor;
  int rest = x % divisor;
  out[0] = quotient - (rest != 0 && (rest < 0) != (divisor < 0));
  out[1] = quotient + (rest != 0 && (rest < 0) == (divisor < 0));
  out[2] = rest < 0 ? (divisor < 0 ? rest - divisor : rest + divisor) : rest;
  out[3] = x - quotient * divisor;
  out[4] = (x % 8 + 8) % 8;
  out[5] = (x - (x & 7)) / 8;
  out[6] = x / 4 / 6;
  out[7] = x / (1 << (y & 15));
  out[8] = (unsigned)x % (1u << (y & 31));
}
