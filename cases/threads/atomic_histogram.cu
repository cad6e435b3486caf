extern "C" __global__ void k(unsigned* bins, int* extremes, const int* in) {
  __shared__ unsigned own[16];
  if (threadIdx.x < 16) own[threadIdx.x] = 0;
  __syncthreads();
  int x = in[blockIdx.x * blockDim.x + threadIdx.x];
  atomicAdd(&own[x & 15], 1);
  atomicMin(&extremes[0], x);
  atomicMax(&extremes[1], x);
  __syncthreads();
  if (threadIdx.x < 16) atomicAdd(&bins[threadIdx.x], own[threadIdx.x]);
}
