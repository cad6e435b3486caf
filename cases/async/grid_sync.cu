// Each round, every block takes what the next block had.
#include <cooperative_groups.h>

extern "C" __global__ void k(int* out, int* spare, const int* in) {
  const cooperative_groups::grid_group grid = cooperative_groups::this_grid();
  const int at = grid.thread_rank();
  const int next = (at + cooperative_groups::this_thread_block().size()) % grid.size();
  out[at] = in[next];
  grid.sync();
  spare[at] = out[next];
  grid.sync();
  out[at] = spare[next];
}
