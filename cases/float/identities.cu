extern "C" __global__ void k(REAL* out, const REAL* xs) {
  int i = threadIdx.x;
  REAL x = xs[i];
  out += 11 * i;
  out[0] = x + REAL(0);
  out[1] = x + REAL(-0.0);
  out[2] = x - REAL(0);
  out[3] = REAL(0) - x;
  out[4] = x * REAL(0);
  out[5] = x * REAL(-1);
  out[6] = x - x;
  out[7] = x / x;
  out[8] = REAL(0) / x;
  out[9] = x + 1 - 1;
  out[10] = x * 2 / 2;
}
