extern "C" __global__ void k(long long* keys) {
  __shared__ long long tile[128];
  unsigned t = threadIdx.x;
  keys += 128 * blockIdx.x;
  tile[t] = keys[t];
  tile[t + 64] = keys[t + 64];
  __syncthreads();
  for (unsigned run = 2; run <= 2 * blockDim.x; run *= 2) {
    for (unsigned stride = run / 2; stride > 0; stride /= 2) {
      unsigned low = 2 * t - (t & (stride - 1));
      long long a = tile[low];
      long long b = tile[low + stride];
      if ((a > b) == ((low & run) == 0)) {
        tile[low] = b;
        tile[low + stride] = a;
      }
      __syncthreads();
    }
  }
  keys[t] = tile[t];
  keys[t + 64] = tile[t + 64];
}
