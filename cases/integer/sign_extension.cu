extern "C" __global__ void k(long long* out, const unsigned long long* xs) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  unsigned long long x = xs[i];
  out += 11 * i;
  out[0] = (signed char)x;
  out[1] = (unsigned short)(signed char)x;
  out[2] = (unsigned)(short)(unsigned char)x;
  out[3] = (unsigned)(short)x;
  out[4] = (int)(unsigned short)(x >> 8);
  out[5] = (short)(x >> 24);
  out[6] = (signed char)(x >> 56);
  out[7] = (unsigned)(signed char)(x >> 8) >> 4;
  out[8] = (long long)((x & 0xfffff) ^ 0x80000) - 0x80000;
  out[9] = (int)((unsigned)x + 1);
  out[10] = (long long)(int)x + 1;
}
