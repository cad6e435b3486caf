extern "C" __global__ void k(float* out, const float* x) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  out[i] = sinf(x[i]);
}
