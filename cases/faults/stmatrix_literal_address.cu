// A path that need not run stores a matrix at a fixed place in shared memory.
extern "C" __global__ void k(int is_wanted) {
  if (is_wanted) {
    asm volatile("stmatrix.sync.aligned.m8n8.x1.shared.b16 [%0], {%1};"
                 :: "r"(1024), "r"(threadIdx.x));
  }
}
