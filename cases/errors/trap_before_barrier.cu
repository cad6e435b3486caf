__global__ void k(int* out, int victim) {
  if (threadIdx.x == victim) asm volatile("trap;");
  __syncthreads();
  if (threadIdx.x == 0) *out = 7;
}
