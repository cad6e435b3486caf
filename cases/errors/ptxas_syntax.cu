__global__ void k(int* x) {
#ifdef MISTAKE
  asm("neg.s32 %0, %0" : "+r"(*x));
#else
  asm("neg.s32 %0, %0;" : "+r"(*x));
#endif
}
