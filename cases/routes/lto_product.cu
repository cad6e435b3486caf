__global__ void k(float* out, const float* x, const float* y) {
  const int i = threadIdx.x;
  out[i] = x[i] * y[i] + x[i];
}
