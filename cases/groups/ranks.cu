#include <cooperative_groups.h>

namespace cg = cooperative_groups;

extern "C" __global__ void k(unsigned* out) {
  cg::thread_block block = cg::this_thread_block();
  cg::grid_group grid = cg::this_grid();
  out += 4 * grid.thread_rank();
  out[0] = block.thread_rank() * 100 + block.size();
  out[1] = grid.block_rank() * 1000 + grid.size();
  out[2] = block.group_index().x * 100 + block.group_index().y * 10 + block.group_index().z;
  out[3] = block.thread_index().x * 100 + block.thread_index().y * 10 + block.thread_index().z;
}
