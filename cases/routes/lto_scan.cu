__global__ void k(int* out, const int* x) {
  __shared__ int sums[128];
  const int i = threadIdx.x;
  sums[i] = x[i];
  for (int step = 1; step < 128; step *= 2) {
    __syncthreads();
    const int earlier = i >= step ? sums[i - step] : 0;
    __syncthreads();
    sums[i] += earlier;
  }
  out[i] = sums[i];
}
