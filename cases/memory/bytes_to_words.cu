extern "C" __global__ void k(unsigned long long* out, const unsigned char* bytes) {
  int i = threadIdx.x;
  out += 5 * i;
  const unsigned char* p = bytes + i;
  unsigned long long wide = 0;
  for (int n = 7; n >= 0; --n) wide = wide << 8 | p[n];
  out[0] = p[0] | p[1] << 8 | p[2] << 16 | (unsigned)p[3] << 24;
  out[1] = p[3] | p[2] << 8 | p[1] << 16 | (unsigned)p[0] << 24;
  out[2] = p[0] | p[1] << 8 | p[3] << 16;
  out[3] = p[0] + (signed char)p[1] * 256;
  out[4] = wide;
}
