#include <stdio.h>

__global__ void twice(int* data, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) data[i] *= 2;
}

int main() {
  int* data;
  cudaMalloc(&data, 4096);
  twice<<<4, 256>>>(data, 1024);
  printf("done\n");
}
