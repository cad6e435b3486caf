#include <cooperative_groups.h>
#include <cooperative_groups/memcpy_async.h>

extern "C" __global__ void k(unsigned char* out, const unsigned char* in) {
  __shared__ __align__(16) unsigned char staged[4];
  for (int i = 0; i < 4; ++i) staged[i] = 0;
  auto block = cooperative_groups::this_thread_block();
  cooperative_groups::memcpy_async(block, staged, in + 2, 3);
  cooperative_groups::wait(block);
  for (int i = 0; i < 3; ++i) out[i] = staged[i];
}
