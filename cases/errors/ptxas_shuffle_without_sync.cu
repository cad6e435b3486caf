__global__ void k(int* x) {
#ifdef MISTAKE
  asm("shfl.down.b32 %0, %0, 1, 31;" : "+r"(x[threadIdx.x]));
#else
  asm("shfl.sync.down.b32 %0, %0, 1, 31, -1;" : "+r"(x[threadIdx.x]));
#endif
}
