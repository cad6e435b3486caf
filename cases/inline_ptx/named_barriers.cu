extern "C" __global__ void k(unsigned* out, const unsigned* in) {
  unsigned lane = threadIdx.x % 32;
  unsigned warp = threadIdx.x / 32;
  unsigned hash = 0;
#ifdef KERNDIFF_HOST_BUILD
  for (int item = 0; item < 3; ++item) hash = hash * 31 + in[32 * item + 31 - lane];
#else
  __shared__ unsigned slots[32];
  for (int item = 0; item < 3; ++item) {
    if (warp == 2) {
      if (item > 0) asm volatile("bar.sync 2, 64;" ::: "memory");
      slots[lane] = in[32 * item + lane];
      __threadfence_block();
      asm volatile("bar.arrive 1, 64;" ::: "memory");
    } else if (warp == 0) {
      asm volatile("bar.sync 1, 64;" ::: "memory");
      hash = hash * 31 + slots[31 - lane];
      if (item < 2) asm volatile("bar.arrive 2, 64;" ::: "memory");
    }
  }
#endif
  if (warp == 0) out[lane] = hash;
}
