#include "equilibrium.h"

__global__ void moments(REAL* mass, REAL* flow_x, REAL* flow_y, REAL* shear, const REAL* density,
                        const REAL* u, const REAL* v) {
  const int i = threadIdx.x;
  const Populations cell = equilibrium(density[i], u[i], v[i]);
  REAL sum = 0, sum_x = 0, sum_y = 0, sum_xy = 0;
  for (int q = 0; q < 9; ++q) {
    const int x = q % 3 - 1;
    const int y = q / 3 - 1;
    sum += cell.of[q];
    sum_x += x * cell.of[q];
    sum_y += y * cell.of[q];
    sum_xy += x * y * cell.of[q];
  }
  mass[i] = sum;
  flow_x[i] = sum_x;
  flow_y[i] = sum_y;
  shear[i] = sum_xy;
}
