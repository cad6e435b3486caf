#pragma once

#include <span>
#include <vector>

#include "harness/model/column.hpp"
#include "harness/model/sweep.hpp"
#include "harness/model/truth.hpp"
#include "reference/fast/estimator.hpp"

namespace kerndiff {

/// One block of a sweep's inputs, as the fast tier takes them.
class OperandBlock {
 public:
  explicit OperandBlock(std::size_t operands);

  /// `columns` must stay as they are until the next call.
  void point_at(std::span<const Column> columns, std::size_t first, std::size_t count);
  /// From here until the next block, f32 subnormals are read as zero.
  void flush();

  std::size_t count() const { return count_; }
  bool is_run() const { return is_run_; }
  bool has_subnormal() const;
  Tuple input(std::size_t index) const;

  void estimate(Estimator& estimator, Estimates& result);

 private:
  void widen();

  std::vector<Column> columns_;
  std::size_t count_ = 0;
  /// Whether the block is consecutive finite floats of one binade, for the one operand.
  bool is_run_ = false;
  bool is_flushed_ = false;
  bool is_widened_ = false;
  std::vector<std::array<double, estimate_block>> widened_;
  std::vector<const double*> starts_;
};

}  // namespace kerndiff
