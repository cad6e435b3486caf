#include <cooperative_groups.h>

namespace cg = cooperative_groups;

extern "C" __global__ void k(unsigned* out, const unsigned* in) {
  cg::thread_block block = cg::this_thread_block();
  unsigned i = blockIdx.x * block.size() + block.thread_rank();
  unsigned x = in[i];
  auto warp = cg::tiled_partition<32>(block);
  // The first warp stays whole, and the others fall into as many as sixteen groups.
  auto group = cg::labeled_partition(warp, int(x & i / 32));
  out += 4 * i;
  out[0] = group.size() * 100 + group.thread_rank();
  out[1] = group.shfl(x, group.size() - 1);
  out[2] = group.ballot(x & 64);
  out[3] = group.any(x % 7 == 0) != 0;
}
