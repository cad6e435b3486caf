__global__ void fill(int* out) { out[threadIdx.x] = threadIdx.x; }
__global__ void root(float* out, const float* in, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) out[i] = sqrtf(in[i]);
}
