extern "C" __global__ void k(unsigned* out, const unsigned char* xs) {
  int i = threadIdx.x;
  unsigned char x = xs[i];
  int count = i - 2;
  out += 48 * i;
  for (int n = 0; n < count; ++n) out[n] = 0xabababab;
  for (int n = 0; n < count; ++n) out[12 + n] = x;
  for (int n = count; n > 0; n -= 2) out[23 + n] = 0;
  for (int n = 11; n >= count; --n) out[36 + n] = 0x01000100;
}
