extern "C" __global__ void k(double* out, const float* xs, const double* ys) {
  int i = threadIdx.x;
  float x = xs[i];
  double y = ys[i];
  out += 15 * i;
  out[0] = __fadd_rd(x, 0.0f);
  out[1] = __fadd_rd(x, -0.0f);
  out[2] = __fadd_ru(x, 0.0f);
  out[3] = __fadd_rn(x, 0.0f);
  out[4] = __fsub_rd(x, x);
  out[5] = __fmul_rn(x, 0.0f);
  out[6] = __fmul_rz(x, 1.0f);
  out[7] = __fmaf_rn(x, 0.0f, 1.0f);
  out[8] = __fmaf_rn(x, -1.0f, 0.0f);
  out[9] = __fmaf_rd(x, 1.0f, -0.0f);
  out[10] = __dadd_rd(y, 0.0);
  out[11] = __dmul_rn(y, 0.0);
  out[12] = __fma_rn(0.0, y, y);
  out[13] = __fma_rn(y, y, 0.0);
  out[14] = __ddiv_rn(0.0, y);
}
