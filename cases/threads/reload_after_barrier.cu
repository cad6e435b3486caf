extern "C" __global__ void k(unsigned* out, unsigned* in_global, unsigned rounds) {
  __shared__ unsigned in_shared;
  unsigned hash = threadIdx.x;
  for (unsigned round = 0; round < rounds; ++round) {
    if (threadIdx.x == 9 * round) {
      in_shared = hash + 1;
      *in_global ^= hash;
    }
    __syncthreads();
    hash = hash * 31 + in_shared * 7 + *in_global;
    __syncthreads();
  }
  out[threadIdx.x] = hash;
}
