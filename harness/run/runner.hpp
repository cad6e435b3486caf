#pragma once

// A matrix is a loop over an executor, which should keep everything until it is forgotten.

#include <functional>
#include <span>
#include <string>
#include <vector>

#include "harness/execute/executor.hpp"
#include "harness/results/run_record.hpp"
#include "harness/run/plan.hpp"

namespace kerndiff {

/// Hears of a run as it goes. Several threads may call these at once.
struct RunListener {
  /// With the job's position, and a run for each of its drivers.
  std::function<void(std::size_t, std::vector<CaseRun>)> finished;
  std::function<void(const SweepProgress&)> advanced = [](const SweepProgress&) {};
  /// Where long sweeps keep what they have done, and find it again. If empty, they keep nothing.
  Path checkpoints;
};

/// Throws if a case has a bad expression, or as Executor::check does for any toolkit and route.
void check_matrix(Executor& executor, const Matrix& matrix);

/// The files that each toolkit loads for this matrix. Without drivers, it allows for any.
std::vector<ToolkitRecord> record_toolkits(Executor& executor, const Matrix& matrix);

/// Runs some of a plan's jobs, given in its order, on all the executor's threads.
void run_jobs(Executor& executor, const Matrix& matrix, std::span<const Job> jobs,
              const RunListener& listener);

/// Calls `work` with the position of each job, and frees what the executor keeps for it afterwards.
void for_each_job(Executor& executor, const Matrix& matrix, std::span<const Job> jobs,
                  const std::function<void(std::size_t)>& work);

/// What a matrix would give for one case, which may be a sweep, in one setting. It shares nothing
/// with an earlier try, so no other call may be using the executor. A broken toolkit gives the
/// status `error`.
CaseRun run_afresh(Executor& executor, const Case& test_case, const Setting& setting);

}  // namespace kerndiff
