int twice(int x) { return 2 * x; }

__global__ void k(int* out) {
  *out = twice(*out);
}
