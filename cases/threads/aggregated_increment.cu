__device__ unsigned take_ticket(unsigned* counter) {
  unsigned active = __activemask();
  unsigned lane = threadIdx.x % 32;
  unsigned leader = __ffs(active) - 1;
  unsigned first = lane == leader ? atomicAdd(counter, __popc(active)) : 0;
  return __shfl_sync(active, first, leader) + __popc(active & ((1u << lane) - 1));
}

extern "C" __global__ void k(unsigned* uses, unsigned* counter, const unsigned* wanted) {
  for (unsigned n = wanted[blockIdx.x * blockDim.x + threadIdx.x]; n > 0; --n) {
    atomicAdd(&uses[take_ticket(counter)], 1);
  }
}
