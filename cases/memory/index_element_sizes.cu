struct Triple { int first, second, third; };

// Every pointer is to the middle of its buffer.
extern "C" __global__ void k(long long* out, const int* indices, const signed char* bytes,
                             const long long* wides, const Triple* triples) {
  int i = (int)threadIdx.x - 32;
  int index = indices[i];
  short half = index >> 24;
  signed char byte = index;
  out += 5 * i;
  out[0] = bytes[index >> 24];
  out[1] = wides[(short)index >> 8];
  out[2] = triples[byte].third;
  out[3] = triples[half + 1].first;
  out[4] = wides[~byte];
}
