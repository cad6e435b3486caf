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

__global__ void populations(REAL* out, const REAL* density, const REAL* u, const REAL* v) {
  const int i = threadIdx.x;
  const Populations cell = equilibrium(density[i], u[i], v[i]);
  for (int q = 0; q < 9; ++q) {
    out[9 * i + q] = cell.of[q];
  }
}

__global__ void moments(REAL* mass, REAL* flow_x, REAL* flow_y, REAL* shear, const REAL* density,
                        const REAL* u, const REAL* v) {
  const int i = threadIdx.x;
  const Populations cell = equilibrium(density[i], u[i], v[i]);
  mass[i] = flow_x[i] = flow_y[i] = shear[i] = 0;
  for (int q = 0; q < 9; ++q) {
    const int x = q % 3 - 1;
    const int y = q / 3 - 1;
    mass[i] += cell.of[q];
    flow_x[i] += x * cell.of[q];
    flow_y[i] += y * cell.of[q];
    shear[i] += x * y * cell.of[q];
  }
}
