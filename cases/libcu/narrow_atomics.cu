#include <cuda/atomic>

#pragma nv_diag_suppress static_var_with_dynamic_init

extern "C" __global__ void k(int* out, const int* in) {
  __shared__ cuda::atomic<unsigned char, cuda::thread_scope_block> bytes[64];
  __shared__ cuda::atomic<short, cuda::thread_scope_block> shorts[64];
  auto& byte = bytes[threadIdx.x];
  auto& half = shorts[threadIdx.x];
  int x = in[2 * threadIdx.x];
  int y = in[2 * threadIdx.x + 1];
  auto relaxed = cuda::memory_order_relaxed;
  out += 8 * threadIdx.x;
  byte.store(x, relaxed);
  half.store(x, relaxed);
  out[0] = byte.fetch_add(y, relaxed);
  out[1] = byte.fetch_xor(x >> 8, relaxed);
  out[2] = byte.exchange(y, relaxed);
  out[3] = byte.load(relaxed);
  out[4] = half.fetch_sub(y, relaxed);
  out[5] = half.fetch_or(x >> 16, relaxed);
  out[6] = half.fetch_and(y, relaxed);
  out[7] = half.load(relaxed);
}
