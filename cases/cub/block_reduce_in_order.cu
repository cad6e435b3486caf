#ifndef KERNDIFF_HOST_BUILD
#include <cub/block/block_reduce.cuh>
#endif

struct Line {
  unsigned slope;
  unsigned offset;
};

extern "C" __global__ void k(Line* out, const Line* in) {
  // An even slope would shift earlier lines out of the result.
  auto line = [in](int i) {
    Line given = in[128 * blockIdx.x + i];
    return Line{given.slope | 1, given.offset};
  };
  auto compose = [](Line a, Line b) {
    return Line{a.slope * b.slope, a.offset * b.slope + b.offset};
  };
#ifdef KERNDIFF_HOST_BUILD
  Line all = line(0);
  for (int i = 1; i < 128; ++i) all = compose(all, line(i));
#else
  using Reduce = cub::BlockReduce<Line, 128, cub::BLOCK_REDUCE_RAKING>;
  Line all = Reduce().Reduce(line(threadIdx.x), compose);
#endif
  if (threadIdx.x == 0) out[blockIdx.x] = all;
}
