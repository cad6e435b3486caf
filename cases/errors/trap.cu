extern "C" __global__ void k(int* out, int victim) {
  if (threadIdx.x == victim) __trap();
  out[threadIdx.x] = victim;
}
