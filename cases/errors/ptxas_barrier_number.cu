__global__ void k() {
#ifdef MISTAKE
  asm volatile("bar.sync 16;");
#else
  asm volatile("bar.sync 15;");
#endif
}
