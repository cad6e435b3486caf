// D += A * B through mma.h, as M by N by K. Each line in memory is followed by a gap of PAD elements.
#include <cuda_bf16.h>
#include <mma.h>

#ifndef PAD
#define PAD 0
#endif
#ifndef STORED
#define STORED OPERAND
#endif

using namespace nvcuda::wmma;

template <class Layout>
constexpr bool by_rows = false;
template <>
constexpr bool by_rows<row_major> = true;

extern "C" __global__ void k(SUM* d, const STORED* a, const STORED* b) {
  fragment<matrix_a, M, N, K, OPERAND, A_LAYOUT> left;
  fragment<matrix_b, M, N, K, OPERAND, B_LAYOUT> right;
  fragment<accumulator, M, N, K, SUM> sum;
  load_matrix_sync(left, a, (by_rows<A_LAYOUT> ? K : M) + PAD);
  load_matrix_sync(right, b, (by_rows<B_LAYOUT> ? N : K) + PAD);
  load_matrix_sync(sum, d, N + PAD, mem_row_major);
  mma_sync(sum, left, right, sum);
  store_matrix_sync(d, sum, N + PAD, mem_row_major);
}
