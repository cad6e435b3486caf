__device__ __noinline__ int at(const int* x, int size, int index) {
  assert(index < size);
  return x[index];
}

__global__ void k(int* out, const int* x, const int* indices) {
  out[threadIdx.x] = at(x, blockDim.x, indices[threadIdx.x]);
}
