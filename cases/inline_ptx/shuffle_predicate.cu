extern "C" __global__ void k(unsigned* out, const unsigned* in) {
  unsigned sum = in[threadIdx.x];
#ifdef KERNDIFF_HOST_BUILD
  for (unsigned i = threadIdx.x / 16 * 16; i < threadIdx.x; ++i) sum += in[i];
#else
  for (int distance = 1; distance < 16; distance *= 2) {
    asm volatile(R"({
                   .reg .pred in_range;
                   .reg .u32 below;
                   shfl.sync.up.b32 below|in_range, %0, %1, 0x1000, 0xffffffff;
                   @in_range add.u32 %0, %0, below;
                 })"
                 : "+r"(sum)
                 : "r"(distance));
  }
#endif
  out[threadIdx.x] = sum;
}
