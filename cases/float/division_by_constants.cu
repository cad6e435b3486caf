extern "C" __global__ void k(double* out, const float* xs, const double* ys) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  float x = xs[i];
  double y = ys[i];
  out += 11 * i;
  out[0] = x / 3;
  out[1] = x / 10;
  out[2] = x / 0.25f;
  out[3] = x / 0x1p127f;
  out[4] = x / 0x1p-128f;
  out[5] = 1 / x;
  out[6] = -1 / x;
  out[7] = y / 7;
  out[8] = y / 0x1p1023;
  out[9] = y / 0x1p-1074;
  out[10] = 2 / y;
}
