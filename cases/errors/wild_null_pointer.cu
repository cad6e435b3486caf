__global__ void k(int* out, const int* x, int has_bias) {
  const int* volatile bias = has_bias ? x : 0;
  out[threadIdx.x] = x[threadIdx.x] + *bias;
}
