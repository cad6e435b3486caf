// Nothing is const, and the count is never read.
__global__ void add(float* c, float* a, float* b, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  c[i] = a[i] + b[i];
}
