#include <shapes/area.h>

__global__ void k(int* out) {
  out[threadIdx.x] = area(threadIdx.x);
}
