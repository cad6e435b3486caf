#pragma once

// A block's place in its cluster, the cluster's barrier, and distributed shared memory.

#include "threads.hpp"

#pragma GCC visibility push(default)
extern const dim3 kerndiff_cluster_size __asm__("kerndiff_cluster_size");
#pragma GCC visibility pop

inline dim3 __clusterDim() {
  return kerndiff_cluster_size;
}

inline dim3 __clusterRelativeBlockIdx() {
  const dim3 size = __clusterDim();
  return {blockIdx.x % size.x, blockIdx.y % size.y, blockIdx.z % size.z};
}

inline dim3 __clusterIdx() {
  const dim3 size = __clusterDim();
  return {blockIdx.x / size.x, blockIdx.y / size.y, blockIdx.z / size.z};
}

inline dim3 __clusterGridDimInClusters() {
  const dim3 size = __clusterDim();
  return {gridDim.x / size.x, gridDim.y / size.y, gridDim.z / size.z};
}

inline unsigned __clusterRelativeBlockRank() {
  const dim3 at = __clusterRelativeBlockIdx();
  return (at.z * __clusterDim().y + at.y) * __clusterDim().x + at.x;
}

inline unsigned __clusterSizeInBlocks() {
  return __clusterDim().x * __clusterDim().y * __clusterDim().z;
}

inline void* __cluster_map_shared_rank(const void* address, unsigned rank) {
  return kerndiff::runtime::in_resident_block(address, rank);
}

inline unsigned __cluster_query_shared_rank(const void* address) {
  return kerndiff::runtime::shared_rank(address);
}

inline unsigned __isClusterShared(const void* address) {
  return kerndiff::runtime::shared_rank(address) >= 0 ? 1 : 0;
}

inline void __cluster_barrier_arrive() {
  kerndiff::runtime::arrive_among(kerndiff::runtime::Residents::cluster);
}

inline void __cluster_barrier_arrive_relaxed() {
  __cluster_barrier_arrive();
}

inline void __cluster_barrier_wait() {
  kerndiff::runtime::wait_for_residents();
}

inline void __threadfence_cluster() {
  kerndiff::runtime::pause();
}
