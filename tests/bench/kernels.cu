// The words of portable_kernels.h in CUDA, which follows this text, and what only CUDA has.

#define KERNEL extern "C" __global__ void
#define GLOBAL
#define SHARED __shared__
#define THREAD(axis) (axis == 0 ? threadIdx.x : threadIdx.y)
#define BLOCK(axis) (axis == 0 ? blockIdx.x : blockIdx.y)
#define BLOCK_SIZE(axis) (axis == 0 ? blockDim.x : blockDim.y)
#define BLOCKS(axis) (axis == 0 ? gridDim.x : gridDim.y)
#define INDEX(axis) (BLOCK(axis) * BLOCK_SIZE(axis) + THREAD(axis))
#define BARRIER() __syncthreads()
#define ATOMIC_ADD atomicAdd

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
