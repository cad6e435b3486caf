extern "C" __global__ void k(unsigned* out, const unsigned* table, unsigned first, unsigned bias) {
  unsigned i = threadIdx.x;
  unsigned last = first + i;
  unsigned words = 0;
  unsigned bytes = 0;
  // `first` is just below 2^32, so the longer loops pass through zero.
  for (unsigned n = first; n != last; ++n) {
    words = words * 31 + table[n + bias];
    bytes = bytes * 31 + table[(unsigned char)n];
  }
  out[2 * i] = words;
  out[2 * i + 1] = bytes;
}
