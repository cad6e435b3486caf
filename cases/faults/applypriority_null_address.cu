// The caller has no line to demote, and does not ask for it.
__device__ inline void demote(const void* line, int is_wanted) {
  if (is_wanted) asm volatile("applypriority.global.L2::evict_normal [%0], 128;" :: "l"(line));
}
extern "C" __global__ void k(int is_wanted) { demote(0, is_wanted); }
