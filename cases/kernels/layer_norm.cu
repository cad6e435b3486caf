__device__ float block_mean(float x, float (&of_warp)[2]) {
  for (int flip = 16; flip > 0; flip /= 2) x += __shfl_xor_sync(0xffffffff, x, flip);
  if (threadIdx.x % 32 == 0) of_warp[threadIdx.x / 32] = x;
  __syncthreads();
  return (of_warp[0] + of_warp[1]) / 64;
}

extern "C" __global__ void k(float* out, float* variances, const float* in, const float* gains,
                             const float* biases) {
  __shared__ float sums[2];
  __shared__ float squares[2];
  int i = blockIdx.x * 64 + threadIdx.x;
  float centred = in[i] - block_mean(in[i], sums);
  float variance = block_mean(centred * centred, squares);
  if (threadIdx.x == 0) variances[blockIdx.x] = variance;
  float deviation = sqrtf(variance + 1e-3f);
  out[i] = centred / deviation * gains[threadIdx.x] + biases[threadIdx.x];
}
