__constant__ signed char weights[3][3] = {{-1, -3, 2}, {-4, 27, -2}, {1, -5, 1}};

__device__ int mirrored(int i, int size) { return i < 0 ? -i : i < size ? i : 2 * size - 2 - i; }

extern "C" __global__ void k(unsigned char* out, const unsigned char* in, int width, int height) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= width || y >= height) return;
  int sum = 8;
  for (int row = 0; row < 3; ++row) {
    for (int column = 0; column < 3; ++column) {
      int source = mirrored(y + row - 1, height) * width + mirrored(x + column - 1, width);
      sum += weights[row][column] * in[source];
    }
  }
  out[y * width + x] = min(max(sum >> 4, 0), 255);
}
