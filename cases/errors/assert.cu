extern "C" __global__ void k(int* out, int limit) {
  int i = threadIdx.x;
  assert(i < limit);
  out[i] = i;
}
