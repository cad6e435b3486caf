__global__ void jacobi(const double* in, double* out, int width, int height) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x < 1 || y < 1 || x >= width - 1 || y >= height - 1) return;
  int i = y * width + x;
  out[i] = 0.2 * in[i] + 0.2 * (in[i - 1] + in[i + 1] + in[i - width] + in[i + width]);
}
