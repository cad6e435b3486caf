__global__ void k(int* x) {
  asm volatile("redux.sync.add.s32 %0, %0, -1;" : "+r"(x[threadIdx.x]));
}
