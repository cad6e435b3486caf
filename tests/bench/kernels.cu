// kernels.cl has the same kernels, line for line, except for the last two.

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

extern "C" __global__ void scale(float* out, const float* in) {
  const unsigned index = blockIdx.x * blockDim.x + threadIdx.x;
  out[index] = in[index] * 3;
}

extern "C" __global__ void histogram(unsigned* out, const unsigned* in) {
  __shared__ unsigned counts[256];
  counts[threadIdx.x] = 0;
  __syncthreads();
  atomicAdd(&counts[in[blockIdx.x * blockDim.x + threadIdx.x]], 1);
  __syncthreads();
  atomicAdd(&out[threadIdx.x], counts[threadIdx.x]);
}
