#ifndef KERNDIFF_HOST_BUILD
#include <cub/block/block_merge_sort.cuh>
#endif

extern "C" __global__ void k(int* sorted, const int* in) {
  auto before = [](int a, int b) { return a >> 27 < b >> 27; };
  unsigned first = 3 * threadIdx.x;
#ifdef KERNDIFF_HOST_BUILD
  for (unsigned place = first; place < first + 3; ++place) {
    unsigned rank = 0;
    for (unsigned i = 0; i < 96; ++i) {
      rank += i < place ? !before(in[place], in[i]) : before(in[i], in[place]);
    }
    sorted[rank] = in[place];
  }
#else
  using Sort = cub::BlockMergeSort<int, 32, 3>;
  __shared__ Sort::TempStorage storage;
  // The merge reads, and then ignores, a spare slot past the last key. So give it a value.
  if (threadIdx.x == 0) memset(&storage, 0, sizeof storage);
  __syncthreads();
  int keys[3] = {in[first], in[first + 1], in[first + 2]};
  Sort(storage).StableSort(keys, before);
  for (int i = 0; i < 3; ++i) sorted[first + i] = keys[i];
#endif
}
