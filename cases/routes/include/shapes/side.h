__device__ inline int side(int size) {
  return 2 * size + 1;
}
