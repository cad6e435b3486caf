constexpr int tile = 16;

__global__ void k(float* c, const float* a, const float* b, int m, int n, int depth) {
  __shared__ float left[tile][tile];
  __shared__ float right[tile][tile];
  const int x = threadIdx.x, y = threadIdx.y;
  const int row = blockIdx.y * tile + y, column = blockIdx.x * tile + x;
  float sum = 0;
  for (int start = 0; start < depth; start += tile) {
    left[y][x] = row < m && start + x < depth ? a[row * depth + start + x] : 0;
    right[y][x] = column < n && start + y < depth ? b[(start + y) * n + column] : 0;
    __syncthreads();
    for (int step = 0; step < tile; ++step) sum += left[y][step] * right[step][x];
    __syncthreads();
  }
  if (row < m && column < n) c[row * n + column] = sum;
}
