// C = A * B as 64 by 16, for halves. A producer fetches swizzled tiles of 64 along k by their tensor
// maps, while a warpgroup multiplies those that have come.
#include "warpgroup.cuh"

__device__ void fetch(void* tile, const TensorMap& map, int along, Barrier& full) {
  asm volatile("cp.async.bulk.tensor.2d.shared::cluster.global.mbarrier::complete_tx::bytes [%0], [%1, {%3, 0}], [%2];"
               :: "r"(shared_address(tile)), "l"(&map), "r"(full.address()), "r"(along) : "memory");
}

extern "C" __global__ void k(unsigned* c, const __grid_constant__ TensorMap a,
                             const __grid_constant__ TensorMap b, int depth) {
  __shared__ __align__(1024) char left[2][64 * 128], right[2][16 * 128];
  __shared__ Barrier full[2], empty[2];
  if (threadIdx.x < 2) {
    full[threadIdx.x].initialize(1);
    empty[threadIdx.x].initialize(1);
  }
  hand_over_shared();
  unsigned z[8] = {};
  for (int turn = 0; turn * 64 < depth; ++turn) {
    const unsigned stage = turn % 2, round = turn / 2;
    if (threadIdx.x == 128) {
      if (round > 0) empty[stage].wait((round - 1) % 2);
      full[stage].arrive_expecting(sizeof left[0] + sizeof right[0]);
      fetch(left[stage], a, turn * 64, full[stage]);
      fetch(right[stage], b, turn * 64, full[stage]);
    } else if (threadIdx.x < 128) {
      full[stage].wait(round % 2);
      for (int along = 0; along < 128; along += 32) {
        asm volatile("wgmma.fence.sync.aligned;\n wgmma.mma_async.sync.aligned.m64n16k16.f32.f16.f16 " SUMS_TEXT
                     ", %8, %9, 1, 1, 1, 0, 0;" : SUMS(z)
                     : "l"(descriptor(left[stage] + along, 16, 1024, 128)),
                       "l"(descriptor(right[stage] + along, 16, 1024, 128)) : "memory");
      }
      finish_products(z);
      if (threadIdx.x == 0) empty[stage].arrive();
    }
  }
  for (int i = 0; i < 8 && threadIdx.x < 128; ++i) c[place_of_sum(i)] = z[i];
}
