__device__ __noinline__ unsigned from_thread(unsigned source, unsigned x) {
  __shared__ unsigned slots[96];
  slots[threadIdx.x] = x;
  __syncthreads();
  x = slots[source % 96];
  __syncthreads();
  return x;
}

extern "C" __global__ void k(unsigned* out, const unsigned* in) {
  unsigned x = in[blockIdx.x * 96 + threadIdx.x];
  x += from_thread(threadIdx.x + 37, x);
  if (blockIdx.x == 1) x ^= from_thread(x, x);
  out[blockIdx.x * 96 + threadIdx.x] = x - 3 * from_thread(95 - threadIdx.x, x);
}
