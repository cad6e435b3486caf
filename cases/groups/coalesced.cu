#include <cooperative_groups.h>

namespace cg = cooperative_groups;

extern "C" __global__ void k(unsigned* uses, unsigned* counter, const unsigned* in) {
  if (in[threadIdx.x] % 3 == 0) return;
  cg::coalesced_group group = cg::coalesced_threads();
  unsigned first = group.thread_rank() == 0 ? atomicAdd(counter, group.size()) : 0;
  atomicAdd(&uses[group.shfl(first, 0) + group.thread_rank()], 1);
}
