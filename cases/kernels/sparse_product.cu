extern "C" __global__ void k(float* out, const int* starts, const unsigned short* columns,
                             const float* values, const float* __restrict__ x) {
  int row = threadIdx.x / 4;
  int part = threadIdx.x % 4;
  float sum = 0;
  for (int i = starts[row] + part; i < starts[row + 1]; i += 4) {
    sum = fmaf(values[i], x[columns[i]], sum);
  }
  sum += __shfl_down_sync(0xffffffff, sum, 2, 4);
  sum += __shfl_down_sync(0xffffffff, sum, 1, 4);
  if (part == 0) out[row] = sum;
}
