#ifndef KERNDIFF_HOST_BUILD
#include <cub/block/block_exchange.cuh>
#endif

extern "C" __global__ void k(unsigned* out, const unsigned* in) {
  unsigned first = 8 * threadIdx.x;
  int ranks[8];
  for (int i = 0; i < 8; ++i) ranks[i] = (first + i) * 37 % 512;
#ifdef KERNDIFF_HOST_BUILD
  for (int i = 0; i < 8; ++i) out[ranks[i]] = in[64 * i + threadIdx.x];
#else
  using Exchange = cub::BlockExchange<unsigned, 64, 8>;
  __shared__ Exchange::TempStorage storage;
  unsigned items[8];
  for (int i = 0; i < 8; ++i) items[i] = in[first + i];
  Exchange(storage).BlockedToStriped(items, items);
  __syncthreads();
  Exchange(storage).ScatterToBlocked(items, items, ranks);
  for (int i = 0; i < 8; ++i) out[first + i] = items[i];
#endif
}
