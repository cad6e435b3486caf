extern "C" __global__ void k(unsigned* out, const unsigned* in) {
  unsigned block = blockIdx.z * gridDim.x + blockIdx.x;
  unsigned i = ((block * blockDim.z + threadIdx.z) * blockDim.y + threadIdx.y) * blockDim.x;
  i += threadIdx.x;
  out[2 * i] = __shfl_down_sync(0xffffffff, in[i], 7);
  out[2 * i + 1] = __ballot_sync(0xffffffff, threadIdx.y == threadIdx.z);
}
