// A prefix sum over a whole grid, with a barrier between its rounds.
#include <cooperative_groups.h>

extern "C" __global__ void k(unsigned* sums) {
  __shared__ unsigned earlier[256];
  const cooperative_groups::grid_group grid = cooperative_groups::this_grid();
  const unsigned at = grid.thread_rank();
  const unsigned own = cooperative_groups::this_thread_block().thread_rank();
  for (unsigned distance = 1; distance < grid.size(); distance *= 2) {
    earlier[own] = at >= distance ? sums[at - distance] : 0;
    grid.sync();
    sums[at] += earlier[own];
    grid.sync();
  }
}
