#include "mix.h"

__device__ unsigned salt = 0x9e3779b9;
static __device__ unsigned table[4] = {2, 3, 5, 7};

__device__ unsigned mix(unsigned value) {
  assert(table[value % 4] != 0);
  return rotate(value, 5) * table[value % 4];
}
