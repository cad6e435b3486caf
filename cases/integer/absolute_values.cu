extern "C" __global__ void k(long long* out, const int* xs, const int* ys) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  int x = xs[i];
  int y = ys[i];
  out += 10 * i;
  unsigned mask = x >> 31;
  short narrow = x;
  out[0] = x < 0 ? 0u - x : x;
  out[1] = (x + mask) ^ mask;
  out[2] = x > 0 ? -x : x;
  out[3] = abs(narrow);
  out[4] = (short)abs(narrow);
  out[5] = (signed char)abs((signed char)x);
  out[6] = llabs((long long)x - y);
  out[7] = x > y ? (unsigned)x - y : (unsigned)y - x;
  out[8] = (x > y) - (x < y);
  out[9] = (x >> 31 | 1) * (long long)y;
}
