extern "C" __global__ void k(int* out, const unsigned* in) {
  unsigned rounds = 0;
  unsigned x = in[blockIdx.x * blockDim.x + threadIdx.x];
  out += 3 * (blockIdx.x * blockDim.x + threadIdx.x);
  out[0] = 0;
  out[1] = 0;
  while (__syncthreads_or(x != 0)) {
    out[0] += __syncthreads_count(x & 1);
    out[1] += __syncthreads_and(x < 1000) != 0;
    x >>= 1 + blockIdx.x;
    ++rounds;
  }
  out[2] = rounds;
}
