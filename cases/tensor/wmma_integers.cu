// The integer forms of mma.h. A is stored by rows and B by columns, each of four words.
#include "forms.cuh"
#ifndef KERNDIFF_HOST_BUILD
#include <mma.h>
using namespace nvcuda::wmma;
using namespace experimental::precision;
#endif

extern "C" __global__ void k(int* d, const unsigned* a, const unsigned* b) {
  constexpr int depth = 128 / BITS;
#ifdef KERNDIFF_HOST_BUILD
  for (int at = threadIdx.x; at < M * N; at += 32) {
    d[at] = 5;
    for (int i = 0; i < depth; ++i) {
      const int left = integer_at(a + at % M * 4, i, BITS, BITS > 1);
      const int right = integer_at(b + at / M * 4, i, BITS, BITS > 1);
      d[at] += BITS == 1 ? left ^ right : left * right;
    }
  }
#else
  fragment<matrix_a, M, N, depth, OPERAND, row_major> left;
  fragment<matrix_b, M, N, depth, OPERAND, col_major> right;
  fragment<accumulator, M, N, depth, int> sum;
  fill_fragment(sum, 5);
  load_matrix_sync(left, reinterpret_cast<const signed char*>(a), depth);
  load_matrix_sync(right, reinterpret_cast<const signed char*>(b), depth);
#if BITS == 1
  bmma_sync(sum, left, right, sum);
#else
  mma_sync(sum, left, right, sum);
#endif
  store_matrix_sync(d, sum, M, mem_col_major);
#endif
}
