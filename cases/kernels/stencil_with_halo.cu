extern "C" __global__ void k(float* out, const float* in, int width, int height) {
  __shared__ float tile[10][10];
  int left = blockIdx.x * 8, top = blockIdx.y * 8;
  int x = threadIdx.x, y = threadIdx.y;
#pragma unroll 1
  for (int i = y * 8 + x; i < 100; i += 64) {
    int row = min(max(top + i / 10 - 1, 0), height - 1);
    int column = min(max(left + i % 10 - 1, 0), width - 1);
    tile[i / 10][i % 10] = in[row * width + column];
  }
  __syncthreads();
  if (left + x >= width || top + y >= height) return;
  float around = (tile[y][x + 1] + tile[y + 2][x + 1]) + (tile[y + 1][x] + tile[y + 1][x + 2]);
  float centre = tile[y + 1][x + 1];
  out[(top + y) * width + left + x] = fmaf(0.1f, fmaf(-4, centre, around), centre);
}
