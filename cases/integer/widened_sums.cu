extern "C" __global__ void k(
    unsigned long long* out, const unsigned* xs, const unsigned* ys, const unsigned long long* zs) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  unsigned x = xs[i];
  unsigned y = ys[i];
  unsigned long long z = zs[i];
  out += 11 * i;
  int a = x;
  int b = y;
  out[0] = z + x * y;
  out[1] = z + (unsigned long long)x * y;
  out[2] = z + (long long)a * b;
  out[3] = z - (long long)a * y;
  out[4] = z + (int)(x * y);
  out[5] = z + (x + y);
  out[6] = z + (x << 3);
  out[7] = ((unsigned long long)x * y + x) >> 32;
  out[8] = (long long)a * b >> 31;
  out[9] = (unsigned long long)((long long)a * b) >> 32;
  out[10] = (short)a * (short)b >> 16;
}
