// Each block puts one recorded row into matrices of zeros, at a place of its own, and multiplies
// them with the instruction that ci/check-tensor-rows names.
#include <cuda_bf16.h>
#include <mma.h>

#include "../../cases/tensor/forms.cuh"
#include "../../cases/tensor/warpgroup.cuh"

constexpr int depth = 32 / sizeof(OPERAND_BITS);
constexpr int rows = THREADS / 2;
constexpr int columns = 16;

__device__ void multiply(SUM_BITS* d, const OPERAND_BITS* a, const OPERAND_BITS* b) {
#if defined(FAMILY_wmma)
  using namespace nvcuda::wmma;
  fragment<matrix_a, 16, 16, depth, OPERAND, row_major> left;
  fragment<matrix_b, 16, 16, depth, OPERAND, col_major> right;
  fragment<accumulator, 16, 16, depth, SUM> sum;
  using Stored = decltype(left)::storage_element_type;
  load_matrix_sync(left, reinterpret_cast<const Stored*>(a), depth);
  load_matrix_sync(right, reinterpret_cast<const Stored*>(b), depth);
  load_matrix_sync(sum, reinterpret_cast<SUM*>(d), columns, mem_row_major);
  mma_sync(sum, left, right, sum);
  store_matrix_sync(reinterpret_cast<SUM*>(d), sum, columns, mem_row_major);
#elif defined(FAMILY_mma)
  constexpr int in_row = D_WORDS / 2;
  const int group = threadIdx.x / 4, place = threadIdx.x % 4;
  for (int half = 0; half < 2; ++half) {
    const unsigned* x = reinterpret_cast<const unsigned*>(a) + group * 8 + place;
    const unsigned* y = reinterpret_cast<const unsigned*>(b) + (half * 8 + group) * 8 + place;
    unsigned* const own = reinterpret_cast<unsigned*>(d + group * columns + half * 8 + place * 2);
    unsigned z[4] = {};
    for (int i = 0; i < D_WORDS; ++i) z[i] = own[i / in_row * 64 * in_row + i % in_row];
    asm("mma.sync.aligned." TEXT(FORM) " " PICK(D_, D_WORDS) ", " A_4 ", " B_2 ", " PICK(D_, D_WORDS) ";"
        : "+r"(z[0]), "+r"(z[1]), "+r"(z[2]), "+r"(z[3])
        : "r"(x[0]), "r"(x[64]), "r"(x[4]), "r"(x[68]), "r"(y[0]), "r"(y[4]));
    for (int i = 0; i < D_WORDS; ++i) own[i / in_row * 64 * in_row + i % in_row] = z[i];
  }
#else
  unsigned z[8];
  for (int i = 0; i < 8; ++i) z[i] = d[place_of_sum(i)];
  asm volatile("wgmma.fence.sync.aligned;\n wgmma.mma_async.sync.aligned." TEXT(FORM) " " SUMS_TEXT
               ", %8, %9, 1, 1, 1;"
               : SUMS(z) : "l"(descriptor(a, 16, 256, 32)), "l"(descriptor(b, 16, 256, 32)) : "memory");
  finish_products(z);
  for (int i = 0; i < 8; ++i) d[place_of_sum(i)] = z[i];
#endif
}

extern "C" __global__ void k(SUM_BITS* out, const OPERAND_BITS* all_a, const OPERAND_BITS* all_b,
                             const SUM_BITS* all_c, int length) {
  __shared__ __align__(1024) OPERAND_BITS a[rows * depth], b[columns * depth];
  __shared__ __align__(32) SUM_BITS d[rows * columns];
  const int row = blockIdx.x % rows, column = blockIdx.x / 3 % columns;
  const auto fill = [&](OPERAND_BITS* tile, int lines, int line, const OPERAND_BITS* given) {
    for (int at = threadIdx.x; at < lines * depth; at += THREADS) {
      tile[swizzled(at, THREADS == 128 ? 32 : 0)] =
          at / depth == line && at % depth < length ? given[blockIdx.x * length + at % depth] : 0;
    }
  };
  fill(a, rows, row, all_a);
  fill(b, columns, column, all_b);
  for (int at = threadIdx.x; at < rows * columns; at += THREADS) {
    d[at] = at == row * columns + column ? all_c[blockIdx.x] : 0;
  }
#if THREADS == 128
  hand_over_shared();
#endif
  __syncthreads();
  multiply(d, a, b);
  __syncthreads();
  if (threadIdx.x == 0) out[blockIdx.x] = d[row * columns + column];
}
