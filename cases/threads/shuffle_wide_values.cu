extern "C" __global__ void k(long long* longs, double* doubles, const long long* xs,
                             const double* ys) {
  long long x = xs[threadIdx.x];
  double y = ys[threadIdx.x];
  longs[2 * threadIdx.x] = __shfl_up_sync(0xffffffff, x, 1);
  longs[2 * threadIdx.x + 1] = __shfl_xor_sync(0xffffffff, x, 31);
  doubles[2 * threadIdx.x] = __shfl_down_sync(0xffffffff, y, 17);
  doubles[2 * threadIdx.x + 1] = __shfl_sync(0xffffffff, y, 5 * threadIdx.x + 3);
}
