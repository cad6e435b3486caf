extern "C" __global__ void k(
    unsigned* out, const unsigned* xs, const unsigned* ys, const unsigned* zs) {
  int i = threadIdx.x;
  unsigned x = xs[i];
  unsigned y = ys[i];
  unsigned z = zs[i];
  out += 10 * i;
  out[0] = (x & y) | (~x & z);
  out[1] = (x & y) | (x & z) | (y & z);
  out[2] = x ^ y ^ z;
  out[3] = y ^ (x | ~z);
  out[4] = ~(x | y) | (x & y & ~z);
  out[5] = (x | y) - (x & y);
  out[6] = (x ^ y) + 2 * (x & y);
  out[7] = (x & ~y) - (~x & y);
  out[8] = ~(~x + y) & z;
  out[9] = ((x | 0xff00) & (y | 0x0ff0)) ^ (z & 0xf0f0);
}
