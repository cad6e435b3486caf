#ifndef KERNDIFF_HOST_BUILD
#include <cub/block/block_load.cuh>
#include <cub/block/block_store.cuh>
#endif

extern "C" __global__ void k(unsigned* out, const unsigned* in, const int* counts) {
  int loaded = counts[blockIdx.x];
  int stored = counts[(blockIdx.x + 5) % 6];
  int first = 3 * threadIdx.x;
  in += 192 * blockIdx.x;
  out += 192 * blockIdx.x;
#ifdef KERNDIFF_HOST_BUILD
  for (int i = first; i < first + 3 && i < stored; ++i) out[i] = (i < loaded ? in[i] : 7) + i;
#else
  unsigned items[3];
  cub::BlockLoad<unsigned, 64, 3, cub::BLOCK_LOAD_TRANSPOSE>().Load(in, items, loaded, 7u);
  for (int i = 0; i < 3; ++i) items[i] += first + i;
  cub::BlockStore<unsigned, 64, 3, cub::BLOCK_STORE_WARP_TRANSPOSE>().Store(out, items, stored);
#endif
}
