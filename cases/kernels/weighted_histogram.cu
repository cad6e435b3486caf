extern "C" __global__ void k(float* bins, const unsigned char* labels, const float* weights) {
  __shared__ float own[16];
  unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  if (threadIdx.x < 16) own[threadIdx.x] = 0;
  __syncthreads();
  atomicAdd(&own[labels[i] >> 4], weights[i]);
  __syncthreads();
  if (threadIdx.x < 16) atomicAdd(&bins[threadIdx.x], own[threadIdx.x]);
}
