extern "C" __global__ void k(unsigned* out) {
  __shared__ unsigned next;
  __shared__ unsigned serving;
  __shared__ volatile unsigned state;
  if (threadIdx.x == 0) {
    next = 0;
    serving = 0;
    state = blockIdx.x;
  }
  __syncthreads();
  unsigned ticket = atomicAdd(&next, 1);
  while (atomicOr(&serving, 0) != ticket) {}
  __threadfence_block();
  unsigned value = state * 1664525 + ticket;
  state = value;
  __threadfence_block();
  atomicAdd(&serving, 1);
  out[blockIdx.x * 64 + ticket] = value;
}
