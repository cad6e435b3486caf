extern "C" __global__ void k(int* out, const int* xs, const int* ys) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  int x = xs[i];
  int y = ys[i];
  out += 6 * i;
  out[0] = x < y;
  out[1] = (unsigned)x < (unsigned)y;
  out[2] = min(x, y);
  out[3] = max((unsigned)x, (unsigned)y);
  out[4] = (x > y) - (x < y);
  out[5] = __sad(x >> 1, y >> 1, 5);
}
