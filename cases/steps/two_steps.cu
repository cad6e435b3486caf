__global__ void partial(int* part, const int* x) {
  atomicAdd(part + blockIdx.x, x[blockIdx.x * 32 + threadIdx.x]);
}

__global__ void total(int* sum, const int* part) {
  atomicAdd(sum, part[threadIdx.x]);
}
