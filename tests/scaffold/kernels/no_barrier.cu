__global__ void reverse(int* data) {
  __shared__ int copy[1024];
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  copy[threadIdx.x] = data[i];
  data[i] = copy[blockDim.x - 1 - threadIdx.x];
}
