__global__ void k(int* barrier) {
#ifdef MISTAKE
  asm volatile("bar.sync %0;" ::"n"(*barrier));
#else
  asm volatile("bar.sync %0;" ::"r"(*barrier));
#endif
}
