#include "async.cuh"

extern "C" __global__ void load(int* out, const int* in) {
  __shared__ __align__(16) int tile[64];
  __shared__ Barrier full;
  if (threadIdx.x == 0) full.initialize(1);
  hand_over_shared();
  if (threadIdx.x == 0) copy_in(tile, in + blockIdx.x * 64, sizeof tile, full);
  full.wait(0);
  out[blockIdx.x * 64 + threadIdx.x] = tile[63 - threadIdx.x];
}

extern "C" __global__ void store(int* out, const int* in) {
  __shared__ __align__(16) int tile[64];
  tile[63 - threadIdx.x] = in[blockIdx.x * 64 + threadIdx.x];
  hand_over_shared();
  if (threadIdx.x == 0) {
    asm volatile("cp.async.bulk.global.shared::cta.bulk_group [%0], [%1], 256;"
                 :: "l"(out + blockIdx.x * 64), "r"(shared_address(tile)) : "memory");
    finish_copies();
  }
}

extern "C" __global__ void reduce(int* out, const int* in) {
  __shared__ __align__(16) int tile[64];
  tile[threadIdx.x] = in[blockIdx.x * 64 + threadIdx.x];
  hand_over_shared();
  if (threadIdx.x == 0) {
    asm volatile("cp.reduce.async.bulk.global.shared::cta.bulk_group.add.s32 [%0], [%1], 256;"
                 :: "l"(out), "r"(shared_address(tile)) : "memory");
    finish_copies();
  }
}

// Each block of a pair sends its tile to the other.
extern "C" __global__ void between_blocks(int* out, const int* in) {
  __shared__ __align__(16) int sent[64], received[64];
  __shared__ Barrier full;
  const int at = blockIdx.x * 64 + threadIdx.x, other = SPECIAL("cluster_ctarank") ^ 1;
  sent[threadIdx.x] = in[at];
  if (threadIdx.x == 0) full.initialize(1);
  hand_over_shared();
  cluster_sync();
  if (threadIdx.x == 0) {
    full.arrive_expecting(sizeof sent);
    asm volatile("cp.async.bulk.shared::cluster.shared::cta.mbarrier::complete_tx::bytes [%0], [%1], 256, [%2];"
                 :: "r"(in_block(received, other)), "r"(shared_address(sent)), "r"(in_block(&full, other)) : "memory");
  }
  full.wait(0);
  out[at] = received[threadIdx.x];
  cluster_sync();
}

// The first block of each cluster of four fetches a tile for all.
extern "C" __global__ void multicast(int* out, const int* in) {
  __shared__ __align__(16) int tile[64];
  __shared__ Barrier full;
  if (threadIdx.x == 0) {
    full.initialize(1);
    full.arrive_expecting(sizeof tile);
  }
  hand_over_shared();
  cluster_sync();
  if (threadIdx.x == 0 && SPECIAL("cluster_ctarank") == 0) {
    asm volatile("cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes.multicast::cluster"
                 " [%0], [%1], 256, [%2], %3;"
                 :: "r"(shared_address(tile)), "l"(in + blockIdx.x * 64), "r"(full.address()), "h"((unsigned short)15) : "memory");
  }
  full.wait(0);
  out[blockIdx.x * 64 + threadIdx.x] = tile[threadIdx.x];
  cluster_sync();
}

// One warp fetches tiles into three stages, and two others use them and give them back.
extern "C" __global__ void pipeline(int* out, const int* in, int tiles) {
  constexpr int stages = 3;
  __shared__ __align__(16) int tile[stages][64];
  __shared__ Barrier full[stages], empty[stages];
  if (threadIdx.x < stages) {
    full[threadIdx.x].initialize(1);
    empty[threadIdx.x].initialize(64);
  }
  hand_over_shared();
  for (int turn = 0; turn < tiles; ++turn) {
    const int stage = turn % stages, round = turn / stages;
    if (threadIdx.x == 64) {
      if (round > 0) empty[stage].wait((round - 1) % 2);
      copy_in(tile[stage], in + turn * 64, sizeof tile[0], full[stage]);
    } else if (threadIdx.x < 64) {
      full[stage].wait(round % 2);
      out[turn * 64 + threadIdx.x] = 2 * tile[stage][63 - threadIdx.x];
      empty[stage].arrive();
    }
  }
}
