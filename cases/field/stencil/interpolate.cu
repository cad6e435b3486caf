enum Topology { bounded, periodic };

// A block is a row of cells. Each thread gives its cell's west face the mean of the wet cells on
// either side, and zero if both are dry. Beyond a bounded row's end there is no cell.
__global__ void k(REAL* faces, const REAL* cells, const REAL* depth) {
  const int row = blockIdx.x * blockDim.x;
  const int here = row + threadIdx.x;
  const int west = row + (threadIdx.x + blockDim.x - 1) % blockDim.x;
  const bool has_west = TOPOLOGY == periodic || threadIdx.x > 0;
  const bool is_wet = depth[here] > 0;
  const bool west_is_wet = has_west && depth[west] > 0;
  const REAL sum = (is_wet ? cells[here] : 0) + (west_is_wet ? cells[west] : 0);
  const REAL weight = is_wet + west_is_wet;
  faces[here] = weight == 0 ? 0 : sum / weight;
}
