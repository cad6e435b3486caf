__device__ unsigned swapped(unsigned x) {
  return x << 24 | (x & 0xff00) << 8 | (x >> 8 & 0xff00) | x >> 24;
}

extern "C" __global__ void k(
    unsigned long long* out, const unsigned long long* xs, const unsigned* ys) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  unsigned long long x = xs[i];
  unsigned y = ys[i];
  out += 9 * i;
  unsigned short half = y;
  out[0] = swapped(y);
  out[1] = (unsigned long long)swapped(x) << 32 | swapped(x >> 32);
  out[2] = (unsigned short)(half << 8 | half >> 8);
  out[3] = (short)(half << 8 | half >> 8);
  out[4] = (y & 0x00ff00ffu) << 8 | (y >> 8 & 0x00ff00ffu);
  out[5] = y << 24 | (y & 0xff00) << 8 | (y >> 8 & 0xff00) | (int)y >> 24;
  out[6] = y << 24 | (y & 0xff00) << 8 | (y >> 8 & 0xff00);
  out[7] = swapped(swapped(y) >> 8);
  out[8] = swapped(y) == 0x01020304 + (y & 0xff) ? 0 : swapped(y ^ (unsigned)x) & 0xffff;
}
