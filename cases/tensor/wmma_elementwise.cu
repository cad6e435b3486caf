// Scales a fragment through its elements, and passes it through shared memory with no barrier but
// the warp's own.
#include <mma.h>

using namespace nvcuda::wmma;

extern "C" __global__ void k(float* d, const half* a, const half* b) {
  __shared__ __align__(32) float tile[256];
  fragment<matrix_a, 16, 16, 16, half, row_major> left;
  fragment<matrix_b, 16, 16, 16, half, row_major> right;
  fragment<accumulator, 16, 16, 16, float> sum;
  fill_fragment(sum, 0);
  load_matrix_sync(left, a, 16);
  load_matrix_sync(right, b, 16);
  for (half& element : left.x) element = __hneg(element);
  mma_sync(sum, left, right, sum);
  for (float& element : sum.x) element *= 4;
  store_matrix_sync(tile, sum, 16, mem_col_major);
  __syncwarp();
  const int top = threadIdx.x / 16, column = threadIdx.x % 16;
  for (int i = 0; i < 16; i += 2) d[(top + i) * 16 + column] = tile[column * 16 + top + i];
}
