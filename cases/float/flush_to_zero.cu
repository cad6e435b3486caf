extern "C" __global__ void k(float* single, double* twice, const float* x, const double* y) {
  int i = threadIdx.x;
  single[i] = x[i] * 0.5f;
  twice[i] = y[i] * 0.5;
}
