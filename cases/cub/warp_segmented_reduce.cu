#ifndef KERNDIFF_HOST_BUILD
#include <cub/warp/warp_reduce.cuh>
#endif

extern "C" __global__ void k(unsigned* out, const unsigned* in) {
  // Runs grow longer from warp to warp.
  auto is_head = [in](unsigned i) { return i % 32 == 0 || in[i] % 64 < 14 - i / 32 * 2; };
  unsigned sum = in[threadIdx.x];
#ifdef KERNDIFF_HOST_BUILD
  for (unsigned i = threadIdx.x + 1; !is_head(i); ++i) sum += in[i];
#else
  using Reduce = cub::WarpReduce<unsigned>;
  __shared__ Reduce::TempStorage storage[8];
  sum = Reduce(storage[threadIdx.x / 32]).HeadSegmentedSum(sum, int(is_head(threadIdx.x)));
#endif
  if (is_head(threadIdx.x)) out[threadIdx.x] = sum;
}
