extern "C" __global__ void k(
    unsigned* out, const unsigned* ns, const unsigned* starts, const unsigned* table) {
  int i = threadIdx.x;
  unsigned n = ns[i];
  unsigned start = starts[i];
  out += 3 * i;
  unsigned by_word = 0;
  unsigned by_byte = 0;
  unsigned long long widened = 0;
  for (unsigned step = 0; step < n; ++step) {
    unsigned index = start + step;
    by_word = by_word * 5 + table[index + 16];
    by_byte = by_byte * 5 + table[(unsigned char)index];
    widened += index;
  }
  out[0] = by_word;
  out[1] = by_byte;
  out[2] = widened >> 32;
}
