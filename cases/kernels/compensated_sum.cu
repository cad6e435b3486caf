extern "C" __global__ void k(float* sums, float* errors, const float* in, int count, float sum) {
  float error = 0;
  for (int i = 0; i < count; ++i) {
    float term = in[i * blockDim.x + threadIdx.x] - error;
    float next = sum + term;
    error = (next - sum) - term;
    sum = next;
  }
  sums[threadIdx.x] = sum;
  errors[threadIdx.x] = error;
}
