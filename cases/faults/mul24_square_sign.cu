extern "C" __global__ void k(int* out, int x) {
  *out = __mul24(x, x) >> 31;
}
