#ifndef KERNDIFF_HOST_BUILD
#include <cub/block/block_scan.cuh>
#endif

using Sum = unsigned long long;

extern "C" __global__ void k(Sum* out, const Sum* in, unsigned count) {
  Sum carried = 0;
#ifdef KERNDIFF_HOST_BUILD
  for (unsigned i = 0; i < count && threadIdx.x == 0; ++i) out[i] = carried += in[i];
#else
  using Scan = cub::BlockScan<Sum, 64, cub::BLOCK_SCAN_WARP_SCANS>;
  __shared__ Scan::TempStorage storage;
  auto carry = [&carried](Sum tile) {
    Sum before = carried;
    carried += tile;
    return before;
  };
#pragma unroll 1
  for (unsigned i = threadIdx.x; i < count; i += 64) {
    Sum x = in[i];
    Scan(storage).InclusiveSum(x, x, carry);
    out[i] = x;
    __syncthreads();
  }
#endif
}
