extern "C" __global__ void k(int* out, long long offset) {
  out[offset + threadIdx.x] = 1;
}
