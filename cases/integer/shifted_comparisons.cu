extern "C" __global__ void k(unsigned char* out, const unsigned* xs, const unsigned* ys) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  unsigned x = xs[i];
  unsigned y = ys[i];
  out += 12 * i;
  int near = (int)x - 128;
  out[0] = near >> 3 > -4;
  out[1] = near >> 2 == -1;
  out[2] = x >> 4 <= 7;
  out[3] = (int)(x << 25) < 0x20000000;
  out[4] = x << 26 == 0x80000000u;
  out[5] = (1u << (x & 31)) > 1000;
  out[6] = (0x80u >> (x & 7)) == 4;
  out[7] = (-64 >> (x & 7)) == -1;
  out[8] = near * -3 < 100;
  out[9] = x * 0x06000000u == 0x0c000000u;
  out[10] = (y ^ 0x80000000u) < (x ^ 0x80000000u);
  out[11] = ~y > ~x;
}
