struct Populations {
  REAL of[9];
};

// D2Q9: population q moves by q % 3 - 1 in x, and by q / 3 - 1 in y.
__device__ CALL Populations equilibrium(REAL density, REAL u, REAL v) {
  const REAL weights[3] = {REAL(4) / 9, REAL(1) / 9, REAL(1) / 36};
  const REAL speed = REAL(1.5) * (u * u + v * v);
  Populations cell;
  for (int q = 0; q < 9; ++q) {
    const int x = q % 3 - 1;
    const int y = q / 3 - 1;
    const REAL along = 3 * (x * u + y * v);
    cell.of[q] = density * weights[x * x + y * y] * (1 + along * (1 + along / 2) - speed);
  }
  return cell;
}
