__global__ void k(int* x) {
  *x = __reduce_add_sync(0xffffffff, x[threadIdx.x]);
}
