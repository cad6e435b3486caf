__constant__ float taps[3];

__global__ void fir(float* out, const float* in, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i + 2 < n) out[i] = taps[0] * in[i] + taps[1] * in[i + 1] + taps[2] * in[i + 2];
}
