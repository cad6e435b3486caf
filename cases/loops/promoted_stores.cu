extern "C" __global__ void k(unsigned* out, const unsigned* ns) {
  int i = threadIdx.x;
  unsigned n = ns[i];
  out += 8 * i;
  unsigned* total = out + (i & 7);
  for (unsigned step = 0; step < n; ++step) *total += out[step];
  unsigned* last = out + (i >> 3);
  for (unsigned step = 0; step < n; ++step) {
    if (out[step] & 1) *last = step + out[7];
  }
}
