__global__ void compact(const int* in, int* kept, unsigned* found, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n && in[i] % 3 == 0) kept[atomicAdd(found, 1)] = in[i];
}
