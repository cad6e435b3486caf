extern "C" __global__ void k(double* out, const float* xs, const double* ys) {
  int i = threadIdx.x;
  float x = xs[i];
  double y = ys[i];
  out += 6 * i;
  float square = __fmul_rn(x, x);
  double wide_square = __dmul_rn(y, y);
  out[0] = __fmaf_rn(x, x, -square);
  out[1] = __fadd_rn(x * x, -square);
  out[2] = __fmul_rn(x, 3.3f) - x;
  out[3] = __fma_rn(y, y, -wide_square);
  out[4] = __dadd_rn(y * y, -wide_square);
  out[5] = __dmul_rn(y, 3.3) - y;
}
