#include <cooperative_groups.h>

namespace cg = cooperative_groups;

extern "C" __global__ void k(unsigned* out, const unsigned* xs) {
  cg::thread_block block = cg::this_thread_block();
  unsigned i = blockIdx.x * block.size() + block.thread_rank();
  unsigned x = xs[i];
  auto warp = cg::tiled_partition<32>(block);
  auto tile = cg::tiled_partition<8>(warp);
  out += 9 * i;
  out[0] = warp.meta_group_rank() * 100 + warp.meta_group_size();
  out[1] = tile.meta_group_rank() * 100 + tile.thread_rank();
  out[2] = tile.shfl(x, x % 8);
  out[3] = tile.shfl_up(x, 3);
  out[4] = tile.shfl_down(x, 2);
  out[5] = tile.shfl_xor(x, 5);
  out[6] = tile.ballot(x & 1);
  out[7] = tile.any(x % 7 == 0) != 0;
  out[8] = tile.all(x % 7 != 0) != 0;
}
