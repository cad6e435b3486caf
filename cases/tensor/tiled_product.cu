// C = A * B for halves, in tiles of 64 by 64 that pass through shared memory. B is stored by columns.
#include <mma.h>

using namespace nvcuda::wmma;

extern "C" __global__ void k(float* c, const half* a, const half* b, int n, int depth) {
  constexpr int step = 32, pitch = step + 8;
  __shared__ __align__(32) half left[64][pitch], right[64][pitch];
  const int warp = threadIdx.x / 32, top = warp / 2 * 32, side = warp % 2 * 32;
  fragment<accumulator, 16, 16, 16, float> sums[2][2];
  for (int i = 0; i < 4; ++i) fill_fragment(sums[i / 2][i % 2], 0);
  for (int start = 0; start < depth; start += step) {
    for (int first = 0; first < 64; first += 32) {
      const int line = first + threadIdx.x / 4, along = threadIdx.x % 4 * 8;
      const auto chunk = [&](const half* all, int tile) {
        return *reinterpret_cast<const uint4*>(all + (tile * 64 + line) * depth + start + along);
      };
      *reinterpret_cast<uint4*>(&left[line][along]) = chunk(a, blockIdx.y);
      *reinterpret_cast<uint4*>(&right[line][along]) = chunk(b, blockIdx.x);
    }
    __syncthreads();
    for (int along = 0; along < step; along += 16) {
      fragment<matrix_a, 16, 16, 16, half, row_major> rows[2];
      fragment<matrix_b, 16, 16, 16, half, col_major> columns[2];
      for (int i = 0; i < 2; ++i) {
        load_matrix_sync(rows[i], &left[top + 16 * i][along], pitch);
        load_matrix_sync(columns[i], &right[side + 16 * i][along], pitch);
      }
      for (int i = 0; i < 4; ++i) mma_sync(sums[i / 2][i % 2], rows[i / 2], columns[i % 2], sums[i / 2][i % 2]);
    }
    __syncthreads();
  }
  for (int i = 0; i < 4; ++i) {
    float* const corner = c + (blockIdx.y * 64 + top + i / 2 * 16) * n + blockIdx.x * 64 + side + i % 2 * 16;
    store_matrix_sync(corner, sums[i / 2][i % 2], n, mem_row_major);
  }
}
