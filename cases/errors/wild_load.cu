__global__ void k(int* out, const int* x, const long long* indices) {
  out[threadIdx.x] = x[indices[threadIdx.x]];
}
