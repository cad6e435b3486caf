#ifndef KERNDIFF_HOST_BUILD
#include <cub/warp/warp_scan.cuh>
#endif

extern "C" __global__ void k(int* out, const int* in) {
  auto smaller = [](int a, int b) { return b < a ? b : a; };
  int least = 1000;
  unsigned sum = 0;
  unsigned total = 0;
#ifdef KERNDIFF_HOST_BUILD
  unsigned first = threadIdx.x / 8 * 8;
  for (unsigned i = first; i < threadIdx.x; ++i) least = smaller(least, in[i]);
  for (unsigned i = first; i <= threadIdx.x; ++i) sum += in[i];
  for (unsigned i = first; i < first + 8; ++i) total += in[i];
#else
  using Signed = cub::WarpScan<int, 8>;
  using Unsigned = cub::WarpScan<unsigned, 8>;
  __shared__ Signed::TempStorage for_minima[16];
  __shared__ Unsigned::TempStorage for_sums[16];
  Signed(for_minima[threadIdx.x / 8]).ExclusiveScan(in[threadIdx.x], least, 1000, smaller);
  Unsigned(for_sums[threadIdx.x / 8]).InclusiveSum(in[threadIdx.x], sum, total);
#endif
  out[3 * threadIdx.x] = least;
  out[3 * threadIdx.x + 1] = sum;
  out[3 * threadIdx.x + 2] = total;
}
