#ifndef KERNDIFF_HOST_BUILD
#include <cub/block/block_radix_sort.cuh>
#endif

extern "C" __global__ void k(short* sorted, unsigned* origins, const short* in) {
  unsigned places[2] = {2 * threadIdx.x, 2 * threadIdx.x + 1};
#ifdef KERNDIFF_HOST_BUILD
  for (unsigned place : places) {
    unsigned rank = 0;
    for (unsigned i = 0; i < 128; ++i) rank += i < place ? in[i] <= in[place] : in[i] < in[place];
    sorted[rank] = in[place];
    origins[rank] = place;
  }
#else
  short keys[2] = {in[places[0]], in[places[1]]};
  cub::BlockRadixSort<short, 64, 2, unsigned>().Sort(keys, places);
  for (int i = 0; i < 2; ++i) {
    sorted[2 * threadIdx.x + i] = keys[i];
    origins[2 * threadIdx.x + i] = places[i];
  }
#endif
}
