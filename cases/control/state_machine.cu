extern "C" __global__ void k(unsigned* out, const unsigned char* symbols) {
  unsigned i = threadIdx.x;
  out += 2 * i;
  enum { idle, number, escape, word } state = idle;
  unsigned trace = 0;
  for (unsigned n = 0; n < i / 2; ++n) {
    unsigned char symbol = symbols[i + n];
    switch (state) {
      case idle: state = symbol == 0 ? idle : symbol == 1 ? number : word; break;
      case number:
        if (symbol == 1) continue;
        state = symbol == 3 ? escape : idle;
        trace += 100;
        break;
      case escape: state = word; trace ^= symbol; break;
      case word: state = symbol < 2 ? idle : symbol == 3 ? escape : word; break;
    }
    trace = trace * 5 + state;
  }
  out[0] = trace;
  out[1] = state;
}
