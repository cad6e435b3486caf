extern "C" __global__ void k(long long* out, const int* xs) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  int x = xs[i];
  out += 12 * i;
  unsigned u = x;
  short narrow = x;
  out[0] = x * 2147483648LL;
  out[1] = x * -2147483648LL;
  out[2] = x * 4294967295LL;
  out[3] = u * -3LL;
  out[4] = u * 0x80000000ULL;
  out[5] = (unsigned long long)x << 31;
  out[6] = (unsigned long long)u << 32;
  out[7] = narrow * 32768;
  out[8] = narrow * 65535;
  out[9] = (unsigned short)x * -2;
  out[10] = (int)((unsigned)narrow << 15);
  out[11] = (long long)narrow * u + x;
}
