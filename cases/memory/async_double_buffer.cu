#include <cuda_pipeline_primitives.h>

extern "C" __global__ void k(unsigned* out, const unsigned* in, int batches) {
  __shared__ unsigned stages[2][64];
  unsigned i = threadIdx.x;
  unsigned hash = 0;
  __pipeline_memcpy_async(&stages[0][i], &in[i], 4);
  __pipeline_commit();
  for (int batch = 0; batch < batches; ++batch) {
    int next = batch + 1;
    if (next < batches) __pipeline_memcpy_async(&stages[next % 2][i], &in[64 * next + i], 4);
    __pipeline_commit();
    __pipeline_wait_prior(1);
    __syncthreads();
    hash = hash * 31 + stages[batch % 2][(i + next) % 64];
    __syncthreads();
  }
  out[i] = hash;
}
