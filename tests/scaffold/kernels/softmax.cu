// A block for each row.
__global__ void softmax(float* out, const float* in, int rows, int cols) {
  __shared__ float total;
  const float* row = in + blockIdx.x * cols;
  if (threadIdx.x == 0) {
    total = 0;
    for (int i = 0; i < cols; ++i) total += expf(row[i]);
  }
  __syncthreads();
  for (int i = threadIdx.x; i < cols; i += blockDim.x) {
    out[blockIdx.x * cols + i] = expf(row[i]) / total;
  }
}
