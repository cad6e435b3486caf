#ifndef KERNDIFF_HOST_BUILD
#include <cub/block/block_reduce.cuh>
#endif

extern "C" __global__ void k(unsigned* sums, long long* largest, const unsigned* words,
                             const long long* longs) {
  // From block to block one more thread is valid, and the largest value moves to the next lane.
  int valid = blockIdx.x + 1;
  longs += blockIdx.x;
  auto larger = [](long long a, long long b) { return a < b ? b : a; };
#ifdef KERNDIFF_HOST_BUILD
  unsigned sum = 0;
  for (int i = 0; i < valid; ++i) sum += words[i];
  long long most = longs[0];
  for (int i = 1; i < 96; ++i) most = larger(most, longs[i]);
#else
  unsigned sum = cub::BlockReduce<unsigned, 96>().Sum(words[threadIdx.x], valid);
  long long most = cub::BlockReduce<long long, 96>().Reduce(longs[threadIdx.x], larger);
#endif
  if (threadIdx.x == 0) {
    sums[blockIdx.x] = sum;
    largest[blockIdx.x] = most;
  }
}
