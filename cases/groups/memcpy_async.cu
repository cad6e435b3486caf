#include <cooperative_groups.h>
#include <cooperative_groups/memcpy_async.h>

namespace cg = cooperative_groups;

extern "C" __global__ void k(unsigned* out, const unsigned* words, const unsigned char* bytes) {
  __shared__ unsigned staged_words[200];
  __shared__ unsigned char staged_bytes[78];
  cg::thread_block block = cg::this_thread_block();
  cg::memcpy_async(block, staged_words, words + 200 * blockIdx.x, sizeof staged_words);
  cg::memcpy_async(block, staged_bytes, bytes + 77 * blockIdx.x, sizeof staged_bytes);
  cg::wait(block);
  for (unsigned i = threadIdx.x; i < 200; i += blockDim.x) {
    out[200 * blockIdx.x + i] = staged_words[199 - i] + staged_bytes[i % 78];
  }
}
