extern "C" __global__ void k(unsigned char* out, const unsigned char* bytes) {
  unsigned i = threadIdx.x;
  out += 20 * i;
  int rounds = (i + 4) / 4;
  switch ((i + 1) % 4) {
    case 0: do { *out++ = *bytes++;
    case 3:      *out++ = *bytes++ + 1;
    case 2:      *out++ = *bytes++ + 2;
    case 1:      *out++ = *bytes++ + 3;
            } while (--rounds > 0);
  }
}
