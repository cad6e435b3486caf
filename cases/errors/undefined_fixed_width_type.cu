#ifndef MISTAKE
typedef unsigned uint32_t;
#endif

__global__ void k(unsigned* out) {
  const uint32_t i = threadIdx.x;
  out[i] = i;
}
