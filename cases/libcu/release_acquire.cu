#include <cuda/atomic>

extern "C" __global__ void k(unsigned* out, const unsigned* in) {
  __shared__ unsigned turns[32];
  __shared__ unsigned values[32];
  unsigned lane = threadIdx.x % 32;
  // The last warp goes first, against the order in which threads tend to run.
  unsigned own_turn = 3 - threadIdx.x / 32;
  if (own_turn == 3) {
    turns[lane] = 0;
    values[lane] = lane;
  }
  __syncthreads();
  cuda::atomic_ref<unsigned, cuda::thread_scope_block> turn(turns[lane]);
  while (turn.load(cuda::memory_order_acquire) != own_turn) {}
  out[threadIdx.x] = values[lane] = values[lane] * 31 + in[threadIdx.x];
  turn.store(own_turn + 1, cuda::memory_order_release);
}
