extern "C" __global__ void k(double* out, const float* xs, const double* ys) {
  int i = threadIdx.x;
  float x = xs[i];
  double y = ys[i];
  out += 6 * i;
  float scaled = __fmul_rn(x, 4097);
  out[0] = x + 12582912.0f - 12582912.0f;
  out[1] = y + 6755399441055744.0 - 6755399441055744.0;
  out[2] = __float_as_int(x + 12582912.0f) - 0x4b400000;
  out[3] = __double2loint(y + 6755399441055744.0);
  out[4] = scaled - (scaled - x);
  out[5] = x + 0.1f + 0.2f;
}
