__global__ void k(int* x) {
#ifdef MISTAKE
  asm("add.s64 %0, %0, 1;" : "+r"(*x));
#else
  asm("add.s32 %0, %0, 1;" : "+r"(*x));
#endif
}
