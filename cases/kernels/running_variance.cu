extern "C" __global__ void k(double* out, const double* in, int count) {
  double n = 0, mean = 0, squares = 0;
  for (int i = threadIdx.x; i < count; i += 32) {
    double x = in[blockIdx.x * count + i];
    double step = x - mean;
    mean += step / ++n;
    squares += step * (x - mean);
  }
  for (int distance = 16; distance > 0; distance /= 2) {
    double other_n = __shfl_xor_sync(0xffffffff, n, distance);
    double step = __shfl_xor_sync(0xffffffff, mean, distance) - mean;
    double share = other_n / (n + other_n);
    squares += __shfl_xor_sync(0xffffffff, squares, distance) + step * step * n * share;
    mean += step * share;
    n += other_n;
  }
  out += 2 * (32 * blockIdx.x + threadIdx.x);
  out[0] = mean;
  out[1] = squares / (n - 1);
}
