extern "C" __global__ void k(
    float* out, const float* a, const float* b, int rows, int depth, int columns) {
  __shared__ float left[16][16];
  __shared__ float right[16][16];
  int x = threadIdx.x, y = threadIdx.y;
  int row = blockIdx.y * 16 + y, column = blockIdx.x * 16 + x;
  float sum = 0;
  for (int start = 0; start < depth; start += 16) {
    left[y][x] = row < rows && start + x < depth ? a[row * depth + start + x] : 0;
    right[y][x] = column < columns && start + y < depth ? b[(start + y) * columns + column] : 0;
    __syncthreads();
    for (int step = 0; step < 16; ++step) sum = fmaf(left[y][step], right[step][x], sum);
    __syncthreads();
  }
  if (row < rows && column < columns) out[row * columns + column] = sum;
}
