__global__ void k(int* out, int size) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  assert(i < size);
  out[i] = i;
}
