#pragma once

// A batch holds whole clusters, each as blocks that follow one another in the order of their ranks.

#include <cstdint>

#include "harness/emulator/machine/program.hpp"
#include "harness/emulator/machine/scheduler.hpp"

namespace kerndiff::emulator {

/// An address in another block's shared memory is the address in one's own, plus this many times
/// one more than that block's rank.
inline constexpr Address rank_spacing = Address{1} << 25;

/// The index in the grid of the block at this place in the order of clusters.
std::uint64_t block_at(const LaunchShape& shape, std::uint64_t place);

/// The coordinates of a block within its cluster, and of that cluster.
Dimensions place_in_cluster(const LaunchShape& shape, std::uint64_t block);
Dimensions cluster_of(const LaunchShape& shape, std::uint64_t block);
Dimensions clusters_in(const LaunchShape& shape);
Word rank_in_cluster(const LaunchShape& shape, std::uint64_t block);

/// The barrier of each cluster in a batch. A thread arrives, and may do more before it waits.
class ClusterBarriers {
 public:
  ClusterBarriers(Batch& batch, std::size_t warps_per_cluster)
      : batch_(batch), warps_per_cluster_(warps_per_cluster) {}

  void reset();
  /// Each of these is for the active lanes.
  void arrive();
  void wait();
  /// Opens those that only waited for threads that have since exited.
  void notice_exits();

 private:
  Batch& batch_;
  std::size_t warps_per_cluster_;
  LaneSet arrived_;
  /// Those whose barrier has opened since they arrived, and that have not waited yet.
  LaneSet let_through_;
  LaneSet waiting_;
  bool is_used_ = false;
};

}  // namespace kerndiff::emulator
