__device__ __noinline__ void vote(int is_wanted) {
  if (is_wanted) {
    asm volatile("{ .reg .pred any, own; setp.ne.u32 own, %0, 0; barrier.red.or.pred any, %0, own; }"
                 :: "r"(0) : "memory");
  }
}
extern "C" __global__ void k(int is_wanted) { vote(is_wanted); }
