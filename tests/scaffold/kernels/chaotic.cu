__global__ void orbit(const float* start, float* out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  float x = start[i];
  for (int step = 0; step < 60; ++step) x = 1 - 1.9f * x * x;
  out[i] = x;
}
