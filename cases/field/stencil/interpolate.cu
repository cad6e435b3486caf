enum Topology { bounded, periodic };

// A block is a row of cells. Each thread gives its cell's west face the mean of the wet cells on
// either side, and zero if both are dry. Beyond a bounded row's end there is no cell. As in a
// grid with a halo, the pointers lead to cell 0, and the `first` cell has a negative index.
__global__ void k(REAL* faces, const REAL* cells, const REAL* depth, int first) {
  const int column = threadIdx.x, width = blockDim.x;
  const int here = first + int(blockIdx.x) * width + column;
  const int west = here - 1 + (TOPOLOGY == periodic && column == 0 ? width : 0);
  const bool has_west = TOPOLOGY == periodic || column != 0;
  const bool is_wet = depth[here] > 0;
  const bool west_is_wet = has_west && depth[west] > 0;
  const REAL sum = (is_wet ? cells[here] : 0) + (west_is_wet ? cells[west] : 0);
  const REAL weight = is_wet + west_is_wet;
  faces[here] = weight == 0 ? 0 : sum / weight;
}
