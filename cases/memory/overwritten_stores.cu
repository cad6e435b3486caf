extern "C" __global__ void k(unsigned long long* out, const unsigned* xs) {
  unsigned i = threadIdx.x;
  unsigned x = xs[i];
  out += 8 * i;
  unsigned char* bytes = (unsigned char*)out;
  memset(bytes, 0x11, 32);
  out[0] = x;
  bytes[31] = x;
  memset(bytes + 20, 0x22, 7);
  out[4] = 0x0102030405060708;
  bytes[33] = 0xff;
  out[5] = x;
  out[6] = bytes[40 + i % 8];
  out[5] = ~x;
}
