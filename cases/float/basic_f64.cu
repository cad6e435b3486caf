extern "C" __global__ void k(double* out, const double* xs, const double* ys) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  double x = xs[i];
  double y = ys[i];
  out += 6 * i;
  out[0] = x + y;
  out[1] = x - y;
  out[2] = x * y;
  out[3] = x / y;
  out[4] = sqrt(x);
  out[5] = fma(x, y, x);
}
