// A path that need not run prefetches a fixed place in local memory.
extern "C" __global__ void k(int is_wanted) {
  if (is_wanted) asm volatile("prefetch.local.L1 [%0];" :: "l"(16ull));
}
