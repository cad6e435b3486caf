extern "C" __global__ void k(
    unsigned long long* out, const unsigned long long* xs, const unsigned* ns) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  unsigned long long x = xs[i];
  unsigned n = ns[i];
  out += 12 * i;
  unsigned word = x;
  out[0] = word << 20 << 20;
  out[1] = (int)word >> 20 >> 20;
  out[2] = word << 9 >> 4;
  out[3] = word >> 9 << 4;
  out[4] = (unsigned)((int)word >> 9) >> 4;
  out[5] = word << (n & 31) << (n >> 3 & 31);
  out[6] = (int)word >> (n & 31) >> (n >> 3 & 31);
  out[7] = word << (n & 31) >> (n & 31);
  out[8] = (unsigned)(x >> (n & 63));
  out[9] = (unsigned)(x << (n & 63));
  out[10] = (short)((long long)x >> 50);
  out[11] = (unsigned char)((signed char)x >> (n & 31));
}
