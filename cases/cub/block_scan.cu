#ifndef KERNDIFF_HOST_BUILD
#include <cub/block/block_scan.cuh>
#endif

extern "C" __global__ void k(unsigned* out, unsigned* totals, const unsigned* in) {
  unsigned items[3];
  unsigned total = 0;
#ifdef KERNDIFF_HOST_BUILD
  for (unsigned i = 0; i < 288; total += in[i++]) {
    if (i / 3 == threadIdx.x) items[i % 3] = total;
  }
#else
  for (int i = 0; i < 3; ++i) items[i] = in[3 * threadIdx.x + i];
  cub::BlockScan<unsigned, 96>().ExclusiveSum(items, items, total);
#endif
  for (int i = 0; i < 3; ++i) out[3 * threadIdx.x + i] = items[i];
  totals[threadIdx.x] = total;
}
