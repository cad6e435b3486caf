#include "equilibrium.h"

__global__ void populations(REAL* out, const REAL* density, const REAL* u, const REAL* v) {
  const int i = threadIdx.x;
  const Populations cell = equilibrium(density[i], u[i], v[i]);
  for (int q = 0; q < 9; ++q) {
    out[9 * i + q] = cell.of[q];
  }
}
