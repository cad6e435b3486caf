// Squares of eight by eight half-words. The threads name the rows in reverse order.
#include "forms.cuh"

#define D_1 "{%0}"

extern "C" __global__ void load(unsigned* out, const uint4* in) {
  __shared__ uint4 rows[32];
  rows[threadIdx.x] = in[threadIdx.x];
  __syncthreads();
  const unsigned row = __cvta_generic_to_shared(rows + (31 - threadIdx.x));
  unsigned x[4] = {};
  asm volatile("ldmatrix.sync.aligned.m8n8." TEXT(FORM) ".shared.b16 " PICK(D_, COUNT) ", [%4];"
               : "=r"(x[0]), "=r"(x[1]), "=r"(x[2]), "=r"(x[3]) : "r"(row) : "memory");
  for (int i = 0; i < COUNT; ++i) out[i * 32 + threadIdx.x] = x[i];
}
