__device__ unsigned padded(unsigned i) { return i + i / 32; }

extern "C" __global__ void k(unsigned* out, const unsigned* in) {
  __shared__ unsigned tree[131];
  unsigned t = threadIdx.x;
  unsigned size = 2 * blockDim.x;
  unsigned upper = t + blockDim.x;
  tree[padded(t)] = in[blockIdx.x * size + t];
  tree[padded(upper)] = in[blockIdx.x * size + upper];
  for (unsigned stride = 1; stride < size / 2; stride *= 2) {
    __syncthreads();
    unsigned right = 2 * stride * (t + 1) - 1;
    if (right < size) tree[padded(right)] += tree[padded(right - stride)];
  }
  __syncthreads();
  if (t == 0) tree[padded(size - 1)] = 0;
  for (unsigned stride = size / 2; stride > 0; stride /= 2) {
    unsigned right = 2 * stride * (t + 1) - 1;
    if (right < size) {
      unsigned left = tree[padded(right - stride)];
      tree[padded(right - stride)] = tree[padded(right)];
      tree[padded(right)] += left;
    }
    __syncthreads();
  }
  out[blockIdx.x * size + t] = tree[padded(t)];
  out[blockIdx.x * size + upper] = tree[padded(upper)];
}
