#ifndef KERNDIFF_HOST_BUILD
#include <cub/block/block_discontinuity.cuh>
#endif

extern "C" __global__ void k(int* out, const int* in) {
  auto rises = [](int a, int b) { return a < b; };
  int first = 3 * threadIdx.x;
  int heads[3];
  int tails[3];
#ifdef KERNDIFF_HOST_BUILD
  for (int i = first; i < first + 3; ++i) {
    heads[i - first] = i == 0 || rises(in[i - 1], in[i]);
    tails[i - first] = i == 191 || rises(in[i], in[i + 1]);
  }
#else
  int items[3] = {in[first], in[first + 1], in[first + 2]};
  cub::BlockDiscontinuity<int, 64>().FlagHeadsAndTails(heads, tails, items, rises);
#endif
  for (int i = 0; i < 3; ++i) out[first + i] = 2 * heads[i] + tails[i];
}
