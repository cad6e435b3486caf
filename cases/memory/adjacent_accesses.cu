extern "C" __global__ void k(unsigned* out, const unsigned* words) {
  unsigned i = threadIdx.x;
  out += 12 * i;
  const unsigned* from = words + i;
  unsigned* to = out + i % 4;
  to[0] = from[3];
  to[1] = from[2];
  to[2] = from[1];
  to[3] = from[0];
  // The store in the middle may change what the last load reads.
  unsigned first = out[8];
  unsigned second = out[9];
  out[8 + i % 4] = from[4];
  out[7] = first + 3 * second + 5 * out[10] + 7 * out[11];
}
