// A path that need not run loads a matrix from a fixed place in shared memory.
extern "C" __global__ void k(unsigned* out, int is_wanted) {
  if (is_wanted) {
    asm volatile("ldmatrix.sync.aligned.m8n8.x1.shared.b16 {%0}, [%1];" : "=r"(*out) : "r"(1024));
  }
}
