extern "C" __global__ void k(unsigned* out, const unsigned* xs, const unsigned* ys) {
  int i = threadIdx.x;
  unsigned x = xs[i];
  unsigned y = ys[i];
  out += 4 * i;
  if (x < y) {
    out[0] = x + 1;
    out[1] = out[2] - y;
  } else if (x == y) {
    out[1] = x + 1;
    out[0] = out[1] - y;
  } else {
    out[2] = y + 1;
    out[1] = out[2] - x;
  }
  if (x & 1) out[3] = y;
  if (y & 2) out[3] += x;
}
