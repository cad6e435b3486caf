#include <cooperative_groups.h>

namespace cg = cooperative_groups;

struct Record {
  unsigned key;
  short halves[2];
  unsigned char bytes[4];
};

extern "C" __global__ void k(Record* out, const Record* in) {
  auto tile = cg::tiled_partition<16>(cg::this_thread_block());
  Record own = in[threadIdx.x];
  Record other = tile.shfl_xor(own, 9);
  other.halves[1] ^= own.halves[0];
  other.bytes[2] += own.bytes[3];
  out[threadIdx.x] = tile.shfl(other, own.key % 16);
}
