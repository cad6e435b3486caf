extern "C" __global__ void k(double* out, const double* x, const double* y) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  out[i] = pow(x[i], y[i]);
}
