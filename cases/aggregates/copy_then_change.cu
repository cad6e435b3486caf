struct Block { unsigned words[9]; unsigned short halves[2]; };

extern "C" __global__ void k(Block* out, const unsigned* xs) {
  unsigned i = threadIdx.x;
  unsigned x = xs[i];
  Block& first = out[2 * i];
  Block& second = out[2 * i + 1];
  Block saved = first;
  first.words[i % 9] = x;
  first.halves[1] = 1;
  Block changed = first;
  first = second;
  changed.words[8] += saved.words[i % 9];
  changed.halves[0] = changed.halves[1] + first.halves[i & 1];
  second = changed;
}
