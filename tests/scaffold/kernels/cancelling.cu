__global__ void slope(const float* x, float* out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) out[i] = (expf(x[i] + 1e-6f) - expf(x[i])) / 1e-6f;
}
