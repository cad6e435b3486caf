extern "C" __global__ void k(int* out, const int* in, int width, int height) {
  __shared__ int tile[16][17];
  int left = blockIdx.x * 16, top = blockIdx.y * 16;
  tile[threadIdx.y][threadIdx.x] = in[(top + threadIdx.y) * width + left + threadIdx.x];
  __syncthreads();
  out[(left + threadIdx.y) * height + top + threadIdx.x] = tile[threadIdx.x][threadIdx.y];
}
