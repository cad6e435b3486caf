extern "C" __global__ void k(unsigned* out, const unsigned* values) {
  int i = threadIdx.x;
  out += 3 * i;
  unsigned lower = 0;
  unsigned upper = 0;
  unsigned count = 0;
  for (int row = 0; row < i; ++row) {
    for (int column = 0; column <= row; ++column) lower = lower * 3 + values[8 * row + column];
    for (int column = row + 1; column < i; ++column) {
      upper = upper * 3 + values[8 * column + row];
      for (int depth = row; depth < column; ++depth) ++count;
    }
  }
  out[0] = lower;
  out[1] = upper;
  out[2] = count;
}
