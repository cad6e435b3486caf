// kernels.cl has the same kernels, line for line.

extern "C" __global__ void fma_chain(float* out, const float* in) {
  const unsigned index = blockIdx.x * blockDim.x + threadIdx.x;
  float x = in[index];
#pragma unroll
  for (int step = 0; step < 50; ++step) {
    x = x * 0.99f + 0.25f;
  }
  out[index] = x;
}

extern "C" __global__ void collatz(unsigned* out, const unsigned* in) {
  const unsigned index = blockIdx.x * blockDim.x + threadIdx.x;
  unsigned steps = 0;
  for (unsigned x = in[index]; x > 1; ++steps) {
    x = x % 2 == 0 ? x / 2 : x * 3 + 1;
  }
  out[index] = steps;
}

// `in` holds both square matrices, which are as large as the grid.
extern "C" __global__ void matrix_product(float* out, const float* in) {
  __shared__ float left[16][16];
  __shared__ float right[16][16];
  const int size = gridDim.x * 16;
  const int x = threadIdx.x;
  const int y = threadIdx.y;
  const int column = blockIdx.x * 16 + x;
  const int row = blockIdx.y * 16 + y;
  float sum = 0;
  for (int tile = 0; tile < size; tile += 16) {
    left[y][x] = in[row * size + tile + x];
    right[y][x] = in[(size + tile + y) * size + column];
    __syncthreads();
    for (int k = 0; k < 16; ++k) {
      sum += left[y][k] * right[k][x];
    }
    __syncthreads();
  }
  out[row * size + column] = sum;
}
