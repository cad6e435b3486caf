extern "C" __global__ void k(REAL* out, const REAL* xs, const REAL* ys) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  REAL x = xs[i];
  REAL y = ys[i];
  out += 10 * i;
  out[0] = -(x - y);
  out[1] = -(x + y);
  out[2] = -x - y;
  out[3] = -x * -y;
  out[4] = -(x / y);
  out[5] = fma(-x, y, -y);
  out[6] = -fma(x, y, x);
  out[7] = -fma(x, REAL(1), -y);
  out[8] = fabs(-x) * fabs(y);
  out[9] = -fabs(x - y);
}
