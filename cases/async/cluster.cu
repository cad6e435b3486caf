#include "async.cuh"

extern "C" __global__ void ranks(int* out) {
  const int block = (blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;
  out[block] = SPECIAL("cluster_ctarank") + 10 * SPECIAL("clusterid.x") + 100 * SPECIAL("clusterid.y") +
               1000 * SPECIAL("cluster_nctarank") + 10000 * SPECIAL("nclusterid.x") +
               100000 * SPECIAL("cluster_ctaid.y");
}

__device__ void read_next(int* out, const int* in) {
  __shared__ int own[64];
  const int at = blockIdx.x * 64 + threadIdx.x;
  own[threadIdx.x] = in[at];
  cluster_sync();
  out[at] = pointer_in_block(own, (SPECIAL("cluster_ctarank") + 1) % SPECIAL("cluster_nctarank"))[threadIdx.x];
  cluster_sync();
}

extern "C" __global__ void read_neighbour(int* out, const int* in) { read_next(out, in); }
extern "C" __global__ void __cluster_dims__(2, 1, 1) fixed(int* out, const int* in) { read_next(out, in); }

extern "C" __global__ void write_neighbour(int* out, const int* in) {
  extern __shared__ int received[];
  const int at = blockIdx.x * 64 + threadIdx.x;
  cluster_sync();
  asm volatile("st.shared::cluster.u32 [%0], %1;"
               :: "r"(in_block(received + threadIdx.x, SPECIAL("cluster_ctarank") ^ 1)), "r"(in[at]) : "memory");
  cluster_arrive();
  const int meanwhile = in[at] * 1000;
  cluster_wait();
  out[at] = received[threadIdx.x] + meanwhile;
}

// Each of four blocks keeps four of the sixteen bins.
extern "C" __global__ void histogram(int* out, const int* in) {
  __shared__ int bins[4];
  if (threadIdx.x < 4) bins[threadIdx.x] = 0;
  cluster_sync();
  const unsigned at = blockIdx.x * 64 + threadIdx.x;
  atomicAdd(pointer_in_block(bins, at % 16 / 4) + at % 4, in[at]);
  cluster_sync();
  if (threadIdx.x < 4) out[blockIdx.x * 4 + threadIdx.x] = bins[threadIdx.x];
}

extern "C" __global__ void rank_of_address(int* out) {
  __shared__ int own;
  asm("getctarank.shared::cluster.u32 %0, %1;" : "=r"(out[blockIdx.x * 4 + threadIdx.x]) : "r"(in_block(&own, threadIdx.x)));
}

extern "C" __global__ void signal_neighbour(int* out, const int* in) {
  __shared__ Barrier full;
  __shared__ int received[64];
  const int at = blockIdx.x * 64 + threadIdx.x, other = SPECIAL("cluster_ctarank") ^ 1;
  if (threadIdx.x == 0) full.initialize(64);
  cluster_sync();
  pointer_in_block(received, other)[threadIdx.x] = in[at];
  asm volatile("mbarrier.arrive.release.cluster.shared::cluster.b64 _, [%0];" :: "r"(in_block(&full, other)) : "memory");
  full.wait(0);
  out[at] = received[63 - threadIdx.x];
  cluster_sync();
}

// The neighbour's barrier counts the bytes that arrive, so the sender needs no fence.
extern "C" __global__ void store_async(int* out, const int* in) {
  __shared__ Barrier full;
  __shared__ int2 received[64];
  const int at = blockIdx.x * 64 + threadIdx.x, other = SPECIAL("cluster_ctarank") ^ 1;
  if (threadIdx.x == 0) full.initialize(1);
  cluster_sync();
  if (threadIdx.x == 0) full.arrive_expecting(sizeof received);
  asm volatile("st.async.weak.shared::cluster.mbarrier::complete_tx::bytes.v2.b32 [%0], {%1, %2}, [%3];"
               :: "r"(in_block(received + threadIdx.x, other)), "r"(in[at]), "r"(at), "r"(in_block(&full, other)) : "memory");
  full.wait(0);
  out[at] = received[63 - threadIdx.x].x + 10000 * received[threadIdx.x].y;
  cluster_sync();
}

extern "C" __global__ void reduce_async(int* out, const int* in) {
  __shared__ Barrier full;
  __shared__ int sums[32];
  const int other = SPECIAL("cluster_ctarank") ^ 1;
  if (threadIdx.x == 0) full.initialize(1);
  if (threadIdx.x < 32) sums[threadIdx.x] = 0;
  cluster_sync();
  if (threadIdx.x == 0) full.arrive_expecting(64 * sizeof(int));
  asm volatile("red.async.relaxed.cluster.shared::cluster.mbarrier::complete_tx::bytes.add.s32 [%0], %1, [%2];"
               :: "r"(in_block(sums + threadIdx.x % 32, other)), "r"(in[blockIdx.x * 64 + threadIdx.x]), "r"(in_block(&full, other)) : "memory");
  full.wait(0);
  if (threadIdx.x < 32) out[blockIdx.x * 32 + threadIdx.x] = sums[threadIdx.x];
  cluster_sync();
}
