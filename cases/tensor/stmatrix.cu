// Squares of eight by eight half-words. The threads name the rows in reverse order.
#include "forms.cuh"

#define S_2 "{%1, %2}"
#define S_4 "{%1, %2, %3, %4}"

extern "C" __global__ void store(unsigned* out, const unsigned* in) {
  __shared__ __align__(16) unsigned tile[COUNT * 32];
  const unsigned row = __cvta_generic_to_shared(tile + (31 - threadIdx.x) % (COUNT * 8) * 4);
  in += threadIdx.x;
  asm volatile("stmatrix.sync.aligned.m8n8." TEXT(FORM) ".shared.b16 [%0], " PICK(S_, COUNT) ";"
               :: "r"(row), "r"(in[0]), "r"(in[32]), "r"(in[64]), "r"(in[96]) : "memory");
  __syncthreads();
  for (int i = 0; i < COUNT; ++i) out[i * 32 + threadIdx.x] = tile[i * 32 + threadIdx.x];
}
