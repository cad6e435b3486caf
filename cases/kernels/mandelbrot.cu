extern "C" __global__ void k(unsigned* counts, float2* last, float pitch, unsigned limit) {
  int column = blockIdx.x * 16 + threadIdx.x;
  int row = blockIdx.y * 8 + threadIdx.y;
  float real = (column - 22) * pitch, imaginary = (row - 8) * pitch;
  float x = 0, y = 0;
  unsigned count = 0;
  for (; count < limit && x * x + y * y <= 4; ++count) {
    float next = x * x - y * y + real;
    y = 2 * x * y + imaginary;
    x = next;
  }
  counts[row * 32 + column] = count;
  last[row * 32 + column] = make_float2(x, y);
}
