__global__ void k(float* bins, const float* weight, const unsigned char* bin) {
  __shared__ float partial[160];
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (threadIdx.x < 160) partial[threadIdx.x] = 0;
  __syncthreads();
  atomicAdd(&partial[bin[i]], weight[i]);
  __syncthreads();
  if (threadIdx.x < 160) atomicAdd(&bins[threadIdx.x], partial[threadIdx.x]);
}
