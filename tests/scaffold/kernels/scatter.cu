__global__ void scatter(int* out, const int* values, const int* where, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) out[where[i]] = values[i];
}
