__device__ void count(unsigned* uses, unsigned long long value) {
  atomicAdd(&uses[value >> 32], (unsigned)value + 1);
}

extern "C" __global__ void k(unsigned* uses, unsigned long long* cell, unsigned* finished) {
  unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  count(uses, atomicExch(cell, i * 0x100000001ULL));
  __threadfence();
  if (atomicAdd(finished, 1) == gridDim.x * blockDim.x - 1) {
    __threadfence();
    count(uses, atomicExch(cell, 7));
  }
}
