__global__ void k(int* x) {
#ifdef MISTAKE
  asm("popcnt.b32 %0, %0;" : "+r"(*x));
#else
  asm("popc.b32 %0, %0;" : "+r"(*x));
#endif
}
