extern "C" __global__ void k(double* out, const double* x) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  out[i] = cos(x[i]);
}
