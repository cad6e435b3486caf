#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>

namespace cg = cooperative_groups;

extern "C" __global__ void k(unsigned* out, const unsigned* xs) {
  cg::thread_block block = cg::this_thread_block();
  unsigned i = blockIdx.x * block.size() + block.thread_rank();
  unsigned x = xs[i];
  auto tile = cg::tiled_partition<16>(block);
  auto warp = cg::tiled_partition<32>(block);
  // From warp to warp, one side grows from no lane to all.
  auto side = cg::binary_partition(warp, x % 8 < i / 32);
  out += 8 * i;
  out[0] = cg::reduce(tile, x, cg::plus<unsigned>());
  out[1] = cg::reduce(tile, (int)x, cg::less<int>());
  out[2] = cg::reduce(tile, (unsigned long long)x, cg::plus<unsigned long long>()) >> 8;
  out[3] = cg::inclusive_scan(tile, x);
  out[4] = cg::exclusive_scan(tile, x);
  out[5] = side.size() * 100 + side.thread_rank();
  out[6] = cg::reduce(side, x, cg::bit_xor<unsigned>());
  out[7] = cg::inclusive_scan(side, x, cg::greater<unsigned>());
}
