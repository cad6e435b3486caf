// Reading another member than the one written is an extension that both compilers have.
union Views {
  unsigned long long whole;
  int words[2];
  unsigned short halves[4];
  signed char bytes[8];
};

extern "C" __global__ void k(
    unsigned long long* out, const unsigned long long* xs, const unsigned* ns) {
  int i = threadIdx.x;
  unsigned long long x = xs[i];
  unsigned n = ns[i];
  out += 5 * i;
  Views fixed{x};
  fixed.bytes[5] = n;
  fixed.halves[0] += 0x8001;
  Views indexed{x};
  indexed.bytes[n % 8] = -1;
  indexed.halves[n / 8] ^= 0x0ff0;
  out[0] = fixed.whole;
  out[1] = fixed.words[1];
  out[2] = fixed.bytes[1];
  out[3] = indexed.whole;
  out[4] = indexed.words[n & 1];
}
