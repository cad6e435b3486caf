#include <cuda/atomic>

extern "C" __global__ void k(int* out) {
  *out = cuda::atomic_ref<int, cuda::thread_scope_block>(*out).load() + 1;
}
