#include <cuda/atomic>

template <class Value>
using Shared = cuda::atomic_ref<Value, cuda::thread_scope_device>;

extern "C" __global__ void k(unsigned* words, unsigned long long* wide, const unsigned* in) {
  unsigned x = in[blockIdx.x * blockDim.x + threadIdx.x];
  Shared<unsigned>{words[0]}.fetch_sub(x, cuda::memory_order_relaxed);
  Shared<unsigned>{words[1]}.fetch_xor(x, cuda::memory_order_acq_rel);
  Shared<unsigned long long>{wide[0]}.fetch_max(x * 0x9e3779b97f4a7c15);
  Shared<unsigned long long>{wide[1]} += x;
  Shared<unsigned> product{words[2]};
  unsigned seen = product.load(cuda::memory_order_acquire);
  while (!product.compare_exchange_weak(seen, seen * (x | 1))) {}
}
