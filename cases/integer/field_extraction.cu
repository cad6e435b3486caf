extern "C" __global__ void k(long long* out, const unsigned long long* xs, const unsigned* ns) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  unsigned long long x = xs[i];
  unsigned n = ns[i];
  out += 12 * i;
  unsigned word = x;
  out[0] = word >> 5 & 0x7ff;
  out[1] = (int)word >> 28 & 0xff;
  out[2] = (int)word >> 20 & 0x1fff;
  out[3] = (word & 0xff00ff00u) >> 12;
  out[4] = (int)(word << 7) >> 19;
  out[5] = (int)(word << 19) >> 7;
  out[6] = (int)(word & 0xfff00000u) >> 24;
  out[7] = (long long)x >> 60 & 0x3f;
  out[8] = (long long)(x << 9) >> 41;
  out[9] = x >> 27 & 0x3ffffffffULL;
  out[10] = word >> (n & 31) & ((1u << (n >> 3 & 31)) - 1);
  out[11] = (int)word >> (n & 31) & 0xff;
}
