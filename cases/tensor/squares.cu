// ldmatrix, stmatrix and movmatrix on squares of eight by eight half-words. The threads name the rows
// in reverse order.
#include "forms.cuh"

#define D_1 "{%0}"
#define S_1 "{%1}"
#define S_2 "{%1, %2}"
#define S_4 "{%1, %2, %3, %4}"

extern "C" __global__ void load(unsigned* out, const unsigned* in) {
  __shared__ __align__(16) unsigned tile[128];
  for (int at = threadIdx.x; at < 128; at += 32) tile[at] = in[at];
  __syncthreads();
  const unsigned row = __cvta_generic_to_shared(tile + (31 - threadIdx.x) * 4);
  unsigned x[4] = {};
  asm volatile("ldmatrix.sync.aligned.m8n8." TEXT(FORM) ".shared.b16 " PICK(D_, COUNT) ", [%4];"
               : "=r"(x[0]), "=r"(x[1]), "=r"(x[2]), "=r"(x[3]) : "r"(row) : "memory");
  for (int i = 0; i < COUNT; ++i) out[i * 32 + threadIdx.x] = x[i];
}

#if __CUDA_ARCH__ >= 900
extern "C" __global__ void store(unsigned* out, const unsigned* in) {
  __shared__ __align__(16) unsigned tile[COUNT * 32];
  const unsigned row = __cvta_generic_to_shared(tile + (31 - threadIdx.x) % (COUNT * 8) * 4);
  in += threadIdx.x;
  asm volatile("stmatrix.sync.aligned.m8n8." TEXT(FORM) ".shared.b16 [%0], " PICK(S_, COUNT) ";"
               :: "r"(row), "r"(in[0]), "r"(in[32]), "r"(in[64]), "r"(in[96]) : "memory");
  __syncthreads();
  for (int at = threadIdx.x; at < COUNT * 32; at += 32) out[at] = tile[at];
}
#endif

extern "C" __global__ void move(unsigned* out, const unsigned* in) {
  asm("movmatrix.sync.aligned.m8n8.trans.b16 %0, %1;" : "=r"(out[threadIdx.x]) : "r"(in[threadIdx.x]));
}
