#pragma once

#include <optional>
#include <vector>

#include "harness/support/shared_memory.hpp"
#include "harness/sweep/drift_tally.hpp"
#include "harness/sweep/plan.hpp"
#include "reference/oracle.hpp"

namespace kerndiff {

/// What some of a sweep's chunks have shown.
struct SweepFigures {
  static SweepFigures blank(const SweepPlan& plan);

  void merge(const SweepFigures& other);

  /// For each program, without buffers. One that has failed is not run again.
  std::vector<Execution> executions;
  /// By subject, and then by output. Empty for a subject that needs none.
  std::vector<std::vector<SweepTally>> tallies;
  std::vector<std::vector<DriftTally>> drifts;
};

/// The shared memory that a lane needs for a sweep over this many toolkits. It touches little of
/// it.
std::size_t lane_memory_size(std::size_t toolkits);

/// One thread's share of a sweep. It takes each chunk through the reference once, and through every
/// program and the judge.
class SweepLane {
 public:
  SweepLane(const SweepPlan& plan, const SharedMemory& memory);

  /// Chunks must come in the order of their turns. False once no program is left to run.
  bool take(const ChunkPlace& place);

  const SweepFigures& figures() const { return figures_; }

 private:
  /// The spare slot is for running a program in another way.
  static constexpr std::size_t spare_slot = ~std::size_t{0};

  Column output_column(std::size_t slot, std::size_t output) const;
  Execution launch(const SweepProgram& program, const Emulation& emulation, std::size_t slot);
  void consult_oracle();
  ChunkJudge judge_of(const SweepSubject& subject, std::size_t output) const;
  void judge(std::size_t subject, const Execution& execution);
  /// Which of the wrong results a GPU might legally get right.
  std::vector<bool> find_open(const SweepProgram& program, const Execution& execution,
                              const ChunkJudge& judge, std::size_t output,
                              std::span<const std::uint32_t> wrong);

  const SweepPlan& plan_;
  const SharedMemory& memory_;
  Oracle oracle_;
  SweepFigures figures_;
  std::vector<Column> operands_;
  std::vector<Truth> truths_;
  ChunkPlace place_;
  bool has_truths_ = false;
};

}  // namespace kerndiff
