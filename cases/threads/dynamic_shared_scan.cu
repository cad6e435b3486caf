extern "C" __global__ void k(unsigned* out, const unsigned* in) {
  extern __shared__ unsigned sums[];
  unsigned i = threadIdx.x;
  sums[i] = in[blockIdx.x * blockDim.x + i];
  for (unsigned reach = 1; reach < blockDim.x; reach *= 2) {
    __syncthreads();
    unsigned earlier = i >= reach ? sums[i - reach] : 0;
    __syncthreads();
    sums[i] += earlier;
  }
  out[blockIdx.x * blockDim.x + i] = sums[i];
}
