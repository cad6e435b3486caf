// The threads' vectors are interleaved, and they lie on both sides of `y` and `x`.
extern "C" __global__ void k(unsigned* y, int y_stride, const unsigned* x, int x_stride) {
  int lane = (int)threadIdx.x - 8;
  int count = lane + 6;
  for (int n = 0; n < count; ++n) y[n * y_stride + lane] += 3 * x[n * x_stride + lane];
}
