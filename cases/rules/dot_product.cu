__global__ void k(float* dot, const float* x, const float* y) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  float sum = x[2 * i] * y[2 * i] + x[2 * i + 1] * y[2 * i + 1];
  for (int step = 16; step > 0; step /= 2) sum += __shfl_down_sync(~0u, sum, step);
  if (threadIdx.x % 32 == 0) atomicAdd(dot, sum);
}
