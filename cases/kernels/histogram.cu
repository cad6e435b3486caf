__device__ int bin_of(float x) {
  if (isnan(x)) return 18;
  if (x < -2) return 16;
  if (x >= 2) return 17;
  return int(floorf(x * 4)) + 8;
}

extern "C" __global__ void k(unsigned* bins, const float* spread, const float* edges, int count) {
  __shared__ unsigned of_warp[2][19];
  if (threadIdx.x < 38) of_warp[threadIdx.x % 2][threadIdx.x / 2] = 0;
  __syncthreads();
#pragma unroll 1
  for (int i = blockIdx.x * 64 + threadIdx.x; i < count; i += 64 * gridDim.x) {
    atomicAdd(&of_warp[threadIdx.x / 32][bin_of(i % 3 ? spread[i] : rintf(spread[i]))], 1);
    atomicAdd(&of_warp[threadIdx.x / 32][bin_of(edges[i])], 1000);
  }
  __syncthreads();
  if (threadIdx.x < 19) {
    atomicAdd(&bins[threadIdx.x], of_warp[0][threadIdx.x] + of_warp[1][threadIdx.x]);
  }
}
