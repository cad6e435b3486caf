// kernels.cl has the same kernels, line for line, except for the last three.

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

// `in` holds pairs of f16: A by rows, then B by columns. Each warp makes a tile of 16 by 8.
extern "C" __global__ void tensor_product(float* out, const unsigned* in) {
  const int size = gridDim.y * 16;
  const int pitch = size / 2;
  const int lane = threadIdx.x % 32;
  const int row = blockIdx.y * 16 + lane / 4;
  const int left = (blockIdx.x * blockDim.x + threadIdx.x) / 32 * 8;
  const unsigned* a = in + row * pitch + lane % 4;
  const unsigned* b = in + (size + left + lane / 4) * pitch + lane % 4;
  float sums[4] = {};
  for (int k = 0; k < pitch; k += 8) {
    asm("mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32 {%0, %1, %2, %3}, {%4, %5, %6, %7}, "
        "{%8, %9}, {%0, %1, %2, %3};"
        : "+f"(sums[0]), "+f"(sums[1]), "+f"(sums[2]), "+f"(sums[3])
        : "r"(a[k]), "r"(a[k + 8 * pitch]), "r"(a[k + 4]), "r"(a[k + 8 * pitch + 4]), "r"(b[k]),
          "r"(b[k + 4]));
  }
  for (int index = 0; index < 4; ++index) {
    out[(row + index / 2 * 8) * size + left + lane % 4 * 2 + index % 2] = sums[index];
  }
}
