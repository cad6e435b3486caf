extern "C" __global__ void k(unsigned char* out, const int* xs, const int* ns) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  int x = xs[i];
  int n = ns[i];
  out += 11 * i;
  int near = x / 2100 * 2100 / 2 + n;
  unsigned u = near;
  out[0] = near % 3 == 0;
  out[1] = near % 6 == 0;
  out[2] = near % 7 == -2;
  out[3] = near % 4 == 1;
  out[4] = near % 4 == -1;
  out[5] = near % 2 != 0;
  out[6] = u % 10 == 0;
  out[7] = u % 5 == 3;
  out[8] = x % (-2147483647 - 1) == 0;
  out[9] = n / 10 == -3;
  out[10] = n / -5 > 4;
}
