extern "C" __global__ void k(unsigned* out, const int* xs, const int* ys) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  int x = xs[i];
  int y = ys[i];
  out += 9 * i;
  out[0] = __mul24(x, y);
  out[1] = __umul24(x, y);
  out[2] = __mul24(x, 0x800000);
  out[3] = __umul24(x, 0x1000001);
  out[4] = __mul24(x, 1);
  out[5] = __mul24(x & 0xffffff, y >> 8);
  out[6] = __umul24(x >> 8, (short)y);
  out[7] = __umul24(x, y) + x;
  out[8] = (unsigned)__mul24(x, y) >> 24;
}
