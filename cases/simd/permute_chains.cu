extern "C" __global__ void k(unsigned* out, const unsigned* xs, const unsigned* ys) {
  int i = threadIdx.x;
  unsigned x = xs[i];
  unsigned y = ys[i];
  out += 9 * i;
  out[0] = __byte_perm(__byte_perm(x, y, 0x5140), y, 0x7213);
  out[1] = __byte_perm(x, y, 0x3210);
  out[2] = __byte_perm(x, y, 0x7654);
  out[3] = __byte_perm(x, x, 0x6543);
  out[4] = __byte_perm(x, 0, 0x4441) + (y & 0xff);
  out[5] = __byte_perm(x, y, 0x0426) >> 16;
  out[6] = (signed char)__byte_perm(x, y, 0x0007);
  out[7] = __byte_perm(x << 8, y >> 8, 0x7430);
  out[8] = __byte_perm(x & 0xff00ff, 0xa1b2c3d4, 0x5261) & 0xffff00ff;
}
