extern "C" __global__ void k(float* out, const float* x, const float* y) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  out[i] = fmodf(x[i], y[i]);
}
