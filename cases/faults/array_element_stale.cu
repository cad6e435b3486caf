extern "C" __global__ void k(char* out, const ushort3* in, unsigned short bits) {
  ushort3 pair[2];
  for (int i = 0; i < 2; ++i) pair[i] = in[i];
  for (; bits != 0; bits &= bits - 1) pair[bits % 2].x = 0;
  memcpy(out, pair, 12);
}
