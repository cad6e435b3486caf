extern "C" __global__ void k(REAL* out, const REAL* xs, const REAL* ys) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  REAL x = xs[i];
  REAL y = ys[i];
  out += 8 * i;
  out[0] = x < y ? x : y;
  out[1] = x <= y ? x : y;
  out[2] = x > y ? x : y;
  out[3] = !(x < y) ? x : y;
  out[4] = x == y ? x : y;
  out[5] = x != 0 ? x : REAL(0);
  out[6] = x < 1 ? x : REAL(1);
  out[7] = x > 1 ? REAL(1) : x;
}
