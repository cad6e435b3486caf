__global__ void k(float* out, const float* p) {
  const float value = p[threadIdx.x];
  assert(value >= 0 && value <= 1 && "a probability is between 0 and 1");
  out[threadIdx.x] = 1 - value;
}
