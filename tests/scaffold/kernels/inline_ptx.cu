__global__ void reversed(const unsigned* in, const float* x, unsigned* bits, float* y, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  asm("brev.b32 %0, %1;" : "=r"(bits[i]) : "r"(in[i]));
  y[i] = x[i] * x[i] + 1.3f;
}
