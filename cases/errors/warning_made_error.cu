__global__ void k(int* out) {
  int unused;
  *out = 1;
}
