__global__ void k(int* out, int size) {
  assert(size % 2 == 0);
  *out = size / 2;
}
