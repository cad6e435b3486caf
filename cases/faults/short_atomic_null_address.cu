#include <cuda_fp16.h>

// The caller has no place for the total, and does not ask for it.
__device__ inline void add_up(__half* total, int is_wanted) {
  if (is_wanted) atomicAdd(total, __uint2half_rn(threadIdx.x));
}
extern "C" __global__ void k(int is_wanted) { add_up(0, is_wanted); }
