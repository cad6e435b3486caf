extern "C" __global__ void k(unsigned char* out, const unsigned char* in) {
  __shared__ __align__(16) unsigned char staged[3];
  staged[threadIdx.x] = in[threadIdx.x];
  __syncthreads();
  for (int i = 0; i < 3; ++i) out[3 * threadIdx.x + i] = staged[i];
}
