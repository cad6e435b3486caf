__global__ void k(float* power, float* workaround, const float* x, const float* y) {
  const int i = threadIdx.x;
  power[i] = powf(x[i], y[i]);
  workaround[i] = exp2f(y[i] * log2f(x[i]));
}
