// A box of 256 elements of four bytes, from a tensor to shared memory.
#include "async.cuh"

extern "C" __global__ void load(int* out, const __grid_constant__ TensorMap map, int x, int y) {
  __shared__ __align__(1024) int tile[256];
  __shared__ Barrier full;
  if (threadIdx.x == 0) full.initialize(1);
  hand_over_shared();
  if (threadIdx.x == 0) {
    full.arrive_expecting(sizeof tile);
#if RANK == 1
    asm volatile("cp.async.bulk.tensor.1d.shared::cluster.global.mbarrier::complete_tx::bytes [%0], [%1, {%3}], [%2];"
#elif RANK == 2
    asm volatile("cp.async.bulk.tensor.2d.shared::cluster.global.tile.mbarrier::complete_tx::bytes [%0], [%1, {%3, %4}], [%2];"
#else
    asm volatile("cp.async.bulk.tensor.3d.shared::cluster.global.mbarrier::complete_tx::bytes [%0], [%1, {%3, %4, 1}], [%2];"
#endif
                 :: "r"(shared_address(tile)), "l"(&map), "r"(full.address()), "r"(x), "r"(y) : "memory");
  }
  full.wait(0);
  // The swizzle is undone.
  const unsigned offset = threadIdx.x * 4;
  out[threadIdx.x] = tile[(SWIZZLE == 0 ? offset : offset ^ (offset >> 7 & (SWIZZLE / 16 - 1)) * 16) / 4];
}
