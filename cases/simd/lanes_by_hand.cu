extern "C" __global__ void k(unsigned* out, const unsigned* xs, const unsigned* ys) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  unsigned x = xs[i];
  unsigned y = ys[i];
  out += 6 * i;
  unsigned highest = 0;
  unsigned products = 0;
  for (int shift = 0; shift < 32; shift += 8) {
    signed char a = x >> shift;
    unsigned char b = y >> shift;
    highest |= (unsigned)(unsigned char)(a > (signed char)b ? a : b) << shift;
    products += a * b;
  }
  out[0] = highest;
  out[1] = products;
  out[2] = ((x & 0x7f7f7f7f) + (y & 0x7f7f7f7f)) ^ ((x ^ y) & 0x80808080);
  out[3] = (x & y) + ((x ^ y) >> 1 & 0x7f7f7f7f);
  out[4] = (unsigned short)(x + y) | ((x >> 16) + (y >> 16)) << 16;
  out[5] = (min((short)x, (short)y) & 0xffff) | (unsigned)min((int)x >> 16, (int)y >> 16) << 16;
}
