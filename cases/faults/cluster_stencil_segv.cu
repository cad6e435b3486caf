enum Topology { bounded, periodic };

// Each block of a cluster holds a row, and interpolates between it and the row before. The first
// row of a bounded grid stands in for its own neighbour, so only there does one pointer hold either
// a local or a cluster-mapped address, as in cluster_pointer_segv.
extern "C" __global__ void k(REAL* faces, const REAL* cells) {
  __shared__ REAL row[CELLS];
  const int i = threadIdx.x;
  const int rank = __clusterRelativeBlockRank();
  const int rows = __clusterSizeInBlocks();
  row[i] = cells[rank * CELLS + i];
  __cluster_barrier_arrive();
  __cluster_barrier_wait();

  REAL* before = row;
  if (TOPOLOGY == periodic || rank > 0) {
    before = (REAL*)__cluster_map_shared_rank(row, (rank + rows - 1) % rows);
  }
  const int wet = (row[i] != 0) + (before[i] != 0);
  faces[rank * CELLS + i] = wet == 0 ? 0 : (row[i] + before[i]) / wet;
  __cluster_barrier_arrive();
  __cluster_barrier_wait();
}
