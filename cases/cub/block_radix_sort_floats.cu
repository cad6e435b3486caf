#ifndef KERNDIFF_HOST_BUILD
#include <cub/block/block_radix_sort.cuh>
#endif

extern "C" __global__ void k(float* sorted, const float* in) {
  auto key = [in](unsigned i) { return isnan(in[i]) ? 1.5f : in[i]; };
  unsigned first = 2 * threadIdx.x;
#ifdef KERNDIFF_HOST_BUILD
  for (unsigned place : {first, first + 1}) {
    unsigned rank = 0;
    for (unsigned i = 0; i < 128; ++i) {
      rank += i < place ? key(i) >= key(place) : key(i) > key(place);
    }
    sorted[rank] = key(place);
  }
#else
  float keys[2] = {key(first), key(first + 1)};
  cub::BlockRadixSort<float, 64, 2>().SortDescendingBlockedToStriped(keys);
  sorted[threadIdx.x] = keys[0];
  sorted[threadIdx.x + 64] = keys[1];
#endif
}
