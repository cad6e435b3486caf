#pragma once

#include <cstddef>
#include <cstdint>

#include "harness/emulator/machine/launch.hpp"

namespace kerndiff::emulator {

/// How a grid's blocks, in their order, are dealt out to batches. It depends on the launch alone,
/// so results are the same on every host.
///
/// A step costs the same to dispatch for any number of lanes, so a large grid gets wide batches,
/// provided that nothing but a race could tell and that a batch's data stay in the cache.
class Batching {
 public:
  explicit Batching(const Launch& launch);

  std::size_t lanes_per_block() const { return lanes_per_block_; }
  std::size_t warps_per_block() const { return lanes_per_block_ / warp_size; }
  /// The most blocks that a batch has.
  std::size_t capacity() const { return capacity_; }
  std::uint64_t batches() const { return blocks_ / stretch_ * batches_in_stretch(); }

  std::uint64_t first_block(std::uint64_t batch) const {
    return batch / batches_in_stretch() * stretch_ + batch % batches_in_stretch() * capacity_;
  }

  std::size_t blocks_from(std::uint64_t first_block) const {
    return std::min<std::uint64_t>(capacity_, stretch_ - first_block % stretch_);
  }

 private:
  std::uint64_t batches_in_stretch() const { return (stretch_ - 1) / capacity_ + 1; }

  std::size_t lanes_per_block_;
  std::uint64_t blocks_;
  std::size_t capacity_;
  /// No batch crosses a multiple of this. It is the grid, or a row of it, within which the blocks'
  /// coordinates are affine.
  std::uint64_t stretch_;
};

}  // namespace kerndiff::emulator
