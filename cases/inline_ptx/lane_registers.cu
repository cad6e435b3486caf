extern "C" __global__ void k(unsigned* out) {
  unsigned rank = (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
  out += 6 * rank;
#ifdef KERNDIFF_HOST_BUILD
  unsigned own = 1u << rank % 32;
  out[0] = rank % 32;
  out[1] = own;
  out[2] = own - 1;
  out[3] = 2 * own - 1;
  out[4] = -own;
  out[5] = -2 * own;
#else
  asm("mov.u32 %0, %%laneid;" : "=r"(out[0]));
  asm("mov.u32 %0, %%lanemask_eq;" : "=r"(out[1]));
  asm("mov.u32 %0, %%lanemask_lt;" : "=r"(out[2]));
  asm("mov.u32 %0, %%lanemask_le;" : "=r"(out[3]));
  asm("mov.u32 %0, %%lanemask_ge;" : "=r"(out[4]));
  asm("mov.u32 %0, %%lanemask_gt;" : "=r"(out[5]));
#endif
}
