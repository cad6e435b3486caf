#pragma once

// A sweep is a case that applies one math function to very many inputs, a chunk at a time. This is
// all that the other folders see of that: they can run one, and make a plain case of some inputs.

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include "harness/execute/executor.hpp"

namespace kerndiff {

/// Runs a sweep in settings that differ only in their toolkit, oldest first. They run side by side,
/// so that each result also tells how it has drifted from the one before. The executor is reset.
std::vector<CaseRun> run_sweep(Executor& executor, const Case& test_case,
                               std::span<const Setting> settings);

/// A plain case that runs the sweep's kernel on `count` of the inputs that gave `output`, from
/// number `first`. The host build is its reference. If `output` has mismatches, it has the rule
/// that the worst one breaks; any other output may hold any number.
Case as_case(const Case& test_case, const Output& output, std::uint64_t first, std::size_t count);

/// One of those inputs in words, such as "x = 0x1.8p+1, n = 3".
std::string describe_input(const Case& test_case, const Output& output, std::uint64_t number);

/// One sweep for one target and option set, on several toolkits and drivers.
struct SweepRequest {
  struct Cell {
    Setting setting;
    /// Why it is not to be run, or empty.
    std::string skip_reason;
  };

  const Case* test_case = nullptr;
  /// By toolkit, oldest first, and then by driver. Each toolkit has the same drivers.
  std::vector<std::vector<Cell>> cells;
};

/// Many sweeps, of which the later ones compile while the earlier ones run. Several threads may
/// call the functions at once.
struct SweepBatch {
  std::size_t count = 0;
  /// No request has more.
  std::size_t most_toolkits = 1;
  /// A request is made only when its turn comes, since all of them together can be large.
  std::function<SweepRequest(std::size_t sweep)> request;
  /// Hears one toolkit's runs, in the order of the drivers.
  std::function<void(std::size_t sweep, std::size_t toolkit, std::vector<CaseRun>)> finished;
  std::function<void(const SweepProgress&)> advanced = [](const SweepProgress&) {};
  /// Where long sweeps keep what they have done, and find it again. If empty, they keep nothing.
  Path checkpoints;
};

/// As `run_sweep`, for a whole matrix.
void run_sweeps(Executor& executor, const SweepBatch& batch);

}  // namespace kerndiff
