#include <cooperative_groups.h>
#include <cooperative_groups/memcpy_async.h>

namespace cg = cooperative_groups;

extern "C" __global__ void k(unsigned* out, const unsigned* words, const unsigned char* bytes,
                             const uint2* offsets) {
  __shared__ unsigned staged_words[150];
  __shared__ __align__(16) unsigned char staged_bytes[15 + 150];
  cg::thread_block block = cg::this_thread_block();
  unsigned to = offsets[blockIdx.x].x;
  unsigned from = offsets[blockIdx.x].y;
  cg::memcpy_async(block, staged_words, words + from, sizeof staged_words);
  cg::memcpy_async(block, staged_bytes + to, bytes + from, 150);
  cg::wait(block);
  for (unsigned i = block.thread_rank(); i < 150; i += block.size()) {
    out[150 * blockIdx.x + i] = staged_words[149 - i] + staged_bytes[to + i];
  }
}
