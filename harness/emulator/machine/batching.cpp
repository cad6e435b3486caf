#include "harness/emulator/machine/batching.hpp"

#include <algorithm>

namespace kerndiff::emulator {
namespace {

/// What a core's own cache holds on most processors. Many rows are symbolic, and take none of it.
constexpr std::uint64_t cached_bytes = 1 << 20;
/// So that host threads have work to share.
constexpr std::uint64_t least_wide_batches = 16;

/// Zero if the launch must not have wide batches.
std::uint64_t blocks_in_wide_batch(const Launch& launch, std::size_t lanes_per_block) {
  const Function& kernel = launch.kernel;
  // A call may print or recurse, and the room for recursion is shared among a batch's lanes.
  if (kernel.shows_order_of_blocks || !kernel.functions_used.empty() || kernel.stack_pointer ||
      !launch.program.escaped_functions.empty() || launch.shape.cluster.volume() > 1 ||
      launch.program.settings.order != ThreadOrder::together) {
    return 0;
  }
  const std::uint64_t rows = kernel.rows + kernel.transient_rows;
  std::uint64_t bytes = (rows * sizeof(Word) + kernel.frame_end) * lanes_per_block +
                        launch.shape.dynamic_shared_bytes;
  for (const Region& variable : shared_variables_of(launch.program, kernel)) {
    bytes += variable.size;
  }
  return std::min({wide_batch_lanes / lanes_per_block, cached_bytes / bytes,
                   launch.shape.grid.volume() / least_wide_batches});
}

}  // namespace

Batching::Batching(const Launch& launch)
    : lanes_per_block_(round_up(launch.shape.block.volume(), warp_size)),
      blocks_(launch.shape.grid.volume()),
      capacity_(blocks_),
      stretch_(blocks_) {
  if (launch.shape.grid_workspace != 0) {
    return;
  }
  const std::uint64_t in_cluster = launch.shape.cluster.volume();
  const std::size_t narrow = std::clamp<std::uint64_t>(
      max_block_threads / lanes_per_block_ / in_cluster * in_cluster, in_cluster, blocks_);
  const std::uint64_t wide = blocks_in_wide_batch(launch, lanes_per_block_);
  capacity_ = std::max<std::uint64_t>(narrow, wide);
  if (wide >= narrow && launch.shape.grid.x >= narrow) {
    stretch_ = launch.shape.grid.x;
    capacity_ = (stretch_ - 1) / batches_in_stretch() + 1;
  }
}

}  // namespace kerndiff::emulator
