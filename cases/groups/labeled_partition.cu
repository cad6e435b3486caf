#include <cooperative_groups.h>

namespace cg = cooperative_groups;

extern "C" __global__ void k(unsigned* out, const unsigned* in) {
  unsigned x = in[threadIdx.x];
  auto warp = cg::tiled_partition<32>(cg::this_thread_block());
  auto group = cg::labeled_partition(warp, int(x % 5));
  out += 4 * threadIdx.x;
  out[0] = group.size() * 100 + group.thread_rank();
  out[1] = group.shfl(x, group.size() - 1);
  out[2] = group.ballot(x & 64);
  out[3] = group.any(x % 7 == 0) != 0;
}
