#ifndef BLOCK
#error BLOCK must be set
#endif

__global__ void k(int* out) {
  *out = BLOCK;
}
