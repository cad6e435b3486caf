extern "C" __global__ void k(unsigned* out, const unsigned* xs, const unsigned* ns) {
  int i = threadIdx.x;
  unsigned x = xs[i];
  unsigned n = ns[i];
  out += 6 * i;
  unsigned a = x;
  unsigned b = 1;
  unsigned c = ~x;
  unsigned left = 5;
  unsigned right = x;
  unsigned previous = 0;
  for (unsigned step = 0; step < n; ++step) {
    previous = a;
    a = b;
    b = c;
    c = previous + a;
    unsigned kept = left;
    left = right;
    right = kept;
  }
  out[0] = a;
  out[1] = b;
  out[2] = c;
  out[3] = previous;
  out[4] = left;
  out[5] = right;
}
