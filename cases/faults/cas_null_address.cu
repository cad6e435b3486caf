// The caller has no lock, and does not ask for it.
__device__ inline void take(unsigned long long* lock, int is_wanted) {
  if (is_wanted) {
    asm volatile("{ .reg .b64 old; atom.global.cas.b64 old, [%0], 0, 1; }" :: "l"(lock) : "memory");
  }
}
extern "C" __global__ void k(int is_wanted) { take(0, is_wanted); }
