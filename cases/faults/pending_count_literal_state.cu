// The caller has no state of a barrier, and does not ask for its count.
__device__ inline unsigned pending(unsigned long long state, int is_wanted) {
  unsigned count = 0;
  if (is_wanted) asm volatile("mbarrier.pending_count.b64 %0, %1;" : "=r"(count) : "l"(state));
  return count;
}
extern "C" __global__ void k(unsigned* out, int is_wanted) { *out = pending(0, is_wanted); }
