__global__ void k(float* x) {
#ifdef MISTAKE
  asm("fma.f32 %0, %0, %0, %0;" : "+f"(*x));
#else
  asm("fma.rn.f32 %0, %0, %0, %0;" : "+f"(*x));
#endif
}
