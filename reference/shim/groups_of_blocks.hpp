#pragma once

// The cooperative groups that are made of whole blocks.

#include "clusters.hpp"

namespace kerndiff {
namespace shim {

/// `Place` says which blocks, and which of them is the caller's. `Count` holds their threads.
template <class Place, class Count>
class GroupOfBlocks {
 public:
  struct arrival_token {};

  static arrival_token barrier_arrive() {
    runtime::arrive_among(Place::residents());
    return {};
  }

  static void barrier_wait(arrival_token&& /*token*/ = {}) { runtime::wait_for_residents(); }
  static void sync() { barrier_wait(barrier_arrive()); }

  static dim3 dim_blocks() { return Place::blocks(); }
  static dim3 block_index() { return Place::block(); }

  static dim3 dim_threads() {
    const dim3 blocks = dim_blocks();
    return {blocks.x * blockDim.x, blocks.y * blockDim.y, blocks.z * blockDim.z};
  }

  static dim3 thread_index() {
    const dim3 at = block_index();
    return {at.x * blockDim.x + threadIdx.x, at.y * blockDim.y + threadIdx.y,
            at.z * blockDim.z + threadIdx.z};
  }

  static Count num_blocks() { return count_of(dim_blocks()); }
  static Count num_threads() { return num_blocks() * count_of(blockDim); }
  static Count size() { return num_threads(); }
  static Count block_rank() { return rank_in(dim_blocks(), block_index()); }

  static Count thread_rank() {
    return block_rank() * count_of(blockDim) + rank_in(blockDim, threadIdx);
  }

 protected:
  static Count count_of(dim3 size) { return Count{size.x} * size.y * size.z; }
  static Count rank_in(dim3 size, dim3 at) { return (Count{at.z} * size.y + at.y) * size.x + at.x; }
};

struct PlaceInGrid {
  static runtime::Residents residents() { return runtime::Residents::grid; }
  static dim3 blocks() { return gridDim; }
  static dim3 block() { return blockIdx; }
};

struct PlaceInCluster {
  static runtime::Residents residents() { return runtime::Residents::cluster; }
  static dim3 blocks() { return __clusterDim(); }
  static dim3 block() { return __clusterRelativeBlockIdx(); }
};

}  // namespace shim
}  // namespace kerndiff

namespace cooperative_groups {

class grid_group
    : public kerndiff::shim::GroupOfBlocks<kerndiff::shim::PlaceInGrid, unsigned long long> {
 public:
  static dim3 group_dim() { return gridDim; }
  static dim3 dim_clusters() { return __clusterGridDimInClusters(); }
  static dim3 cluster_index() { return __clusterIdx(); }
  static unsigned long long num_clusters() { return count_of(dim_clusters()); }
  static unsigned long long cluster_rank() { return rank_in(dim_clusters(), cluster_index()); }
};

class cluster_group
    : public kerndiff::shim::GroupOfBlocks<kerndiff::shim::PlaceInCluster, unsigned> {
 public:
  template <class Value>
  static Value* map_shared_rank(Value* address, int rank) {
    return static_cast<Value*>(kerndiff::runtime::in_resident_block(address, rank));
  }

  static unsigned query_shared_rank(const void* address) {
    return __cluster_query_shared_rank(address);
  }
};

inline grid_group this_grid() {
  return {};
}

inline cluster_group this_cluster() {
  return {};
}

}  // namespace cooperative_groups
