extern "C" __global__ void k(unsigned* out, const int* xs) {
  unsigned i = threadIdx.x;
  int x = xs[i];
  out += 64 * i;
  unsigned char* bytes = (unsigned char*)out;
  memset(bytes, x, 3);
  memset(bytes + 4, 0x1a5, 7);
  memset(bytes + 13, -1, 9);
  memset(out + 6, x, 18);
  memset(bytes + 45, x >> 8, i);
  memset(out + 16, 0, i / 2 * 4);
  memset(out + 28, x, 131);
}
