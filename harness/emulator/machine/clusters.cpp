#include "harness/emulator/machine/clusters.hpp"

#include <utility>

#include "harness/emulator/machine/batch.hpp"

namespace kerndiff::emulator {

Dimensions clusters_in(const LaunchShape& shape) {
  return {shape.grid.x / shape.cluster.x, shape.grid.y / shape.cluster.y,
          shape.grid.z / shape.cluster.z};
}

std::uint64_t block_at(const LaunchShape& shape, std::uint64_t place) {
  const Dimensions& size = shape.cluster;
  const Dimensions cluster = clusters_in(shape).coordinates(place / size.volume());
  const Dimensions inner = size.coordinates(place % size.volume());
  return shape.grid.index_of(
      {cluster.x * size.x + inner.x, cluster.y * size.y + inner.y, cluster.z * size.z + inner.z});
}

Dimensions place_in_cluster(const LaunchShape& shape, std::uint64_t block) {
  const Dimensions at = shape.grid.coordinates(block);
  return {at.x % shape.cluster.x, at.y % shape.cluster.y, at.z % shape.cluster.z};
}

Dimensions cluster_of(const LaunchShape& shape, std::uint64_t block) {
  const Dimensions at = shape.grid.coordinates(block);
  return {at.x / shape.cluster.x, at.y / shape.cluster.y, at.z / shape.cluster.z};
}

Word rank_in_cluster(const LaunchShape& shape, std::uint64_t block) {
  return static_cast<Word>(shape.cluster.index_of(place_in_cluster(shape, block)));
}

void ClusterBarriers::reset() {
  if (std::exchange(is_used_, false)) {
    arrived_ = let_through_ = waiting_ = {};
  }
}

void ClusterBarriers::arrive() {
  is_used_ = true;
  arrived_ |= batch_.active().set;
  batch_.observers.notify(&Observer::arrived_in_cluster, batch_.active());
  notice_exits();
}

void ClusterBarriers::wait() {
  is_used_ = true;
  batch_.active().for_each_warp([&](std::size_t warp, Word lanes) {
    if (const Word early = lanes & ~let_through_.warps[warp]; early != 0) {
      waiting_.warps[warp] |= early;
      batch_.scheduler.block(warp, early);
    }
    let_through_.warps[warp] &= ~lanes;
  });
}

void ClusterBarriers::notice_exits() {
  const LaneSet& live = batch_.scheduler.live();
  const std::size_t warps = is_used_ ? batch_.registers.lanes() / warp_size : 0;
  for (std::size_t first = 0; first < warps; first += warps_per_cluster_) {
    ActiveLanes exited{.first_warp = first, .end_warp = first + warps_per_cluster_};
    Word any_arrived = 0;
    Word any_missing = 0;
    for (std::size_t warp = first; warp < exited.end_warp; ++warp) {
      any_arrived |= arrived_.warps[warp];
      any_missing |= live.warps[warp] & ~arrived_.warps[warp];
      exited.set.warps[warp] = ~live.warps[warp];
    }
    if (any_arrived == 0 || any_missing != 0) {
      continue;
    }
    batch_.observers.notify(&Observer::fenced, exited, Scope::device);
    batch_.observers.notify(&Observer::arrived_in_cluster, exited);
    for (std::size_t warp = first; warp < exited.end_warp; ++warp) {
      const Word released = waiting_.warps[warp] & arrived_.warps[warp];
      let_through_.warps[warp] |= std::exchange(arrived_.warps[warp], 0) & ~released;
      waiting_.warps[warp] &= ~released;
      batch_.scheduler.release(warp, released);
    }
  }
}

}  // namespace kerndiff::emulator
