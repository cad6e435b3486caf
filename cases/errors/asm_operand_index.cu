__global__ void k(int* x) {
#ifdef MISTAKE
  asm("neg.s32 %0, %2;" : "=r"(x[0]) : "r"(x[1]));
#else
  asm("neg.s32 %0, %1;" : "=r"(x[0]) : "r"(x[1]));
#endif
}
