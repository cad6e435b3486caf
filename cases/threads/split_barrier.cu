#include <cuda/barrier>

#pragma nv_diag_suppress static_var_with_dynamic_init

extern "C" __global__ void k(unsigned* out, const unsigned* in) {
  __shared__ cuda::barrier<cuda::thread_scope_block> barrier;
  __shared__ unsigned values[4][64];
  unsigned i = threadIdx.x;
  if (i == 0) init(&barrier, blockDim.x);
  __syncthreads();
  unsigned x = in[i];
  for (unsigned round = 0; round < 4; ++round) {
    unsigned staying = 64 - 10 * round;
    values[round][i] = x;
    if (i >= staying) {
      barrier.arrive_and_drop();
      break;
    }
    auto token = barrier.arrive();
    x *= 31;
    barrier.wait(static_cast<decltype(token)&&>(token));
    x += values[round][(i + 7) % staying];
  }
  out[i] = x;
}
