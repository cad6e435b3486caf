extern "C" __global__ void k(volatile unsigned* guarded, int* lock, const unsigned* in) {
  while (atomicCAS(lock, 0, 1) != 0) __nanosleep(20);
  __threadfence();
  guarded[0] = guarded[0] + in[threadIdx.x];
  guarded[1] = guarded[1] + 1;
  __threadfence();
  atomicExch(lock, 0);
}
