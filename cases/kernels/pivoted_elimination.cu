extern "C" __global__ void k(double* out, const double* in) {
  double rows[4][5];
  memcpy(rows, in + 20 * threadIdx.x, sizeof rows);
  for (int step = 0; step < 3; ++step) {
    int pivot = step;
    for (int row = step + 1; row < 4; ++row) {
      if (fabs(rows[row][step]) > fabs(rows[pivot][step])) pivot = row;
    }
    for (int column = step; column < 5; ++column) {
      double held = rows[pivot][column];
      rows[pivot][column] = rows[step][column];
      rows[step][column] = held;
    }
    for (int row = step + 1; row < 4; ++row) {
      double factor = rows[row][step] / rows[step][step];
      for (int column = step + 1; column < 5; ++column) {
        rows[row][column] -= factor * rows[step][column];
      }
    }
  }
  out += 4 * threadIdx.x;
  for (int row = 3; row >= 0; --row) {
    double rest = rows[row][4];
    for (int column = row + 1; column < 4; ++column) rest -= rows[row][column] * out[column];
    out[row] = rest / rows[row][row];
  }
}
