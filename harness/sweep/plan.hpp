#pragma once

#include <optional>
#include <string>
#include <vector>

#include "harness/case/tables/sweep_inputs.hpp"
#include "harness/device/device_pool.hpp"
#include "harness/sweep/sweep.hpp"
#include "harness/sweep/tally.hpp"

namespace kerndiff {

/// Code that one driver runs once for each chunk.
struct SweepProgram {
  DevicePool* devices = nullptr;
  std::string image;
  /// Tells it from all other code.
  std::string identity;
  /// Which of a lane's output regions it writes. Programs share one if their results are never
  /// needed at once.
  std::size_t slot = 0;
};

/// One result to be reached: a toolkit on a driver.
struct SweepSubject {
  /// Its position among the request's toolkits.
  std::size_t toolkit = 0;
  const SweepRequest::Cell* cell = nullptr;
  /// Set if it never gets to run. The fields below are unused then.
  std::optional<Verdict> verdict;
  std::size_t program = 0;
  /// For each output.
  std::vector<BoundSet> bounds;
  /// The first subject with the same program and bounds, whose figures are this one's too.
  std::size_t judged_as = 0;
  /// The toolkit before it on the same driver, if that runs other code.
  std::optional<std::size_t> neighbour;
};

/// The most bytes that one operand or output takes up in a chunk.
inline constexpr std::size_t largest_column = std::size_t{2} * mebibyte;

/// What there is to do for one function and target, over all its toolkits and drivers.
struct SweepPlan {
  /// `codes` has each toolkit's compilation. It may load code on the executor's devices. The
  /// request must outlive it.
  SweepPlan(const SweepRequest& request, std::span<const std::vector<CaseBuild>> builds,
            Executor& executor);

  std::uint64_t chunk_count() const { return (inputs.count() + chunk_size - 1) / chunk_size; }
  /// Chunks are taken all over the inputs from the start, so that the time left can be foretold and
  /// the largest errors so far are soon hard to beat.
  ChunkPlace chunk_at_turn(std::uint64_t turn) const;

  const Case& test_case;
  const Sweep& sweep;
  Limits limits;
  bool has_fast_tier;
  SweepInputs inputs;
  /// The same on every machine, since digests depend on it.
  std::size_t chunk_size;
  std::vector<SweepProgram> programs;
  /// By driver, and then oldest toolkit first.
  std::vector<SweepSubject> subjects;

 private:
  void enrol(SweepSubject& subject, const Compilation& code, DevicePool& pool);
  void assign_slots();
};

}  // namespace kerndiff
