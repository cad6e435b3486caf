// It needs square blocks of TILE, and sizes that are multiples of that.
#ifndef TILE
#define TILE 32
#endif
__global__ void tiled(const float* A, const float* B, float* C, int M, int N, int K) {
  __shared__ float a[TILE][TILE], b[TILE][TILE];
  int x = threadIdx.x, y = threadIdx.y;
  int row = blockIdx.y * TILE + y, col = blockIdx.x * TILE + x;
  float sum = 0;
  for (int start = 0; start < K; start += TILE) {
    a[y][x] = A[row * K + start + x];
    b[y][x] = B[(start + y) * N + col];
    __syncthreads();
    for (int k = 0; k < TILE; ++k) sum += a[y][k] * b[k][x];
    __syncthreads();
  }
  C[row * N + col] = sum;
}
