#include "parts/mix.h"

static __device__ unsigned table[4] = {11, 13, 17, 19};

__global__ void k(unsigned* out, const unsigned* x) {
  const unsigned value = x[threadIdx.x];
  assert(table[value % 4] > 10);
  out[threadIdx.x] = mix(value ^ salt) + rotate(value, 9) * table[value % 4];
}
