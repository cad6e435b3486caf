// Clusters and grids through cooperative groups, which the host build can run too.
#include <cooperative_groups.h>

namespace cg = cooperative_groups;

// Each block adds up one slice of every block's tile.
extern "C" __global__ void reduce_scatter(int* out, const int* in) {
  extern __shared__ int tile[];
  cg::cluster_group cluster = cg::this_cluster();
  tile[threadIdx.x] = in[blockIdx.x * blockDim.x + threadIdx.x];
  cluster.sync();
  const unsigned slice = blockDim.x / cluster.num_blocks();
  if (threadIdx.x < slice) {
    int sum = 0;
    for (unsigned rank = 0; rank < cluster.num_blocks(); ++rank) {
      sum = 3 * sum + cluster.map_shared_rank(tile, rank)[cluster.block_rank() * slice + threadIdx.x];
    }
    out[blockIdx.x * slice + threadIdx.x] = sum;
  }
  cluster.sync();
}

// A ring of blocks smooths its cells, with a halo from each neighbour.
extern "C" __global__ void __cluster_dims__(2, 2, 1) halo(int* cells) {
  __shared__ int row[2][34];
  cg::cluster_group cluster = cg::this_cluster();
  const unsigned rank = cluster.block_rank(), at = threadIdx.x + 1;
  int& cell = cells[cg::this_grid().cluster_rank() * cluster.num_threads() + cluster.thread_rank()];
  row[0][at] = cell;
  cluster.sync();
  for (int round = 0; round < 5; ++round) {
    int* const now = row[round % 2];
    if (at == 1) cluster.map_shared_rank(now, (rank + 3) % 4)[33] = now[1];
    if (at == 32) cluster.map_shared_rank(now, (rank + 1) % 4)[0] = now[32];
    cluster.sync();
    row[1 - round % 2][at] = (now[at - 1] + 2 * now[at] + now[at + 1]) / 4;
  }
  cell = row[1][at];
}

extern "C" __global__ void count_in_first(unsigned* out, const unsigned* in) {
  __shared__ unsigned bins[32];
  cg::cluster_group cluster = cg::this_cluster();
  const unsigned at = cg::this_thread_block().thread_rank();
  if (at < 32) bins[at] = 0;
  cluster.barrier_arrive();
  const unsigned value = in[cg::this_grid().thread_rank()];
  cluster.barrier_wait();
  unsigned* const first = cluster.map_shared_rank(bins, 0);
  atomicAdd(first + value % 32, 1 + cluster.query_shared_rank(bins));
  cluster.sync();
  if (cluster.thread_rank() < 32) out[cg::this_grid().cluster_rank() * 32 + at] = bins[at];
}
