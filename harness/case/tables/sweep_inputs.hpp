#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "harness/model/column.hpp"
#include "harness/model/sweep.hpp"

namespace kerndiff {

/// The most inputs that one sweep may have.
inline constexpr std::uint64_t sweep_size_limit = std::uint64_t{1} << 32;

/// What a sweep can afford.
struct InputBudget {
  /// If there are no more inputs than this, it takes them all.
  std::uint64_t complete = 0;
  /// Otherwise it takes the special and hard ones, and a sample of this size.
  std::uint64_t sample = 0;
};

/// The inputs of a sweep, numbered, and made only when asked for.
class SweepInputs {
 public:
  /// A replay and a sweep of constants have their own inputs, whatever the budget. `sweep` must
  /// outlive this object.
  SweepInputs(const Sweep& sweep, const InputBudget& budget);

  /// Never more than the limit plus one.
  std::uint64_t count() const { return count_; }
  /// Whether these are all that the operands can be.
  bool is_complete() const { return is_complete_; }

  /// Writes `count` inputs, from number `first`, to one column for each operand.
  void fill(std::uint64_t first, std::size_t count, std::span<const Column> columns) const;
  Tuple at(std::uint64_t index) const;

 private:
  /// Consecutive bit patterns.
  struct Axis {
    Bits first = 0;
    std::uint64_t count = 0;
  };
  /// Every combination of one value from each axis. The last axis runs fastest.
  struct Grid {
    std::vector<Axis> axes;
    std::uint64_t count = 1;
  };

  void add_grids(std::span<const ValueRange> ranges, Grid grid);
  /// Writes at most `count`, and stops at the end of the last axis. Returns how many it wrote.
  static std::size_t fill_row(const Grid& grid, std::uint64_t first, std::size_t count,
                              std::span<const Column> columns, std::size_t offset);

  std::span<const Operand> operands_;
  /// Either there are grids, or listed inputs and then the sample.
  std::vector<Grid> grids_;
  std::vector<Tuple> listed_;
  std::uint64_t count_ = 0;
  bool is_complete_ = false;
};

}  // namespace kerndiff
