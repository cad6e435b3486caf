// A box of 256 elements of four bytes, from shared memory to a tensor.
#include "async.cuh"

extern "C" __global__ void store(const __grid_constant__ TensorMap map, const int* in, int x, int y) {
  __shared__ __align__(128) int tile[256];
  tile[threadIdx.x] = in[threadIdx.x];
  hand_over_shared();
  if (threadIdx.x == 0) {
#ifdef ADDS
    asm volatile("cp.reduce.async.bulk.tensor.2d.global.shared::cta.add.bulk_group [%0, {%2, %3}], [%1];"
#else
    asm volatile("cp.async.bulk.tensor.2d.global.shared::cta.bulk_group [%0, {%2, %3}], [%1];"
#endif
                 :: "l"(&map), "r"(shared_address(tile)), "r"(x), "r"(y) : "memory");
    finish_copies();
  }
}
