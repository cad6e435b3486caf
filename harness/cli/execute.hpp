#pragma once

// The second half of a run, which `run` and `finish` share.

#include "harness/cli/run_flags.hpp"
#include "harness/execute/executor.hpp"
#include "harness/results/run_record.hpp"

namespace kerndiff {

unsigned threads_for(const ExecutionFlags& flags);

ExecutorOptions executor_options(const Matrix& matrix, const ExecutionFlags& flags);

/// Adds the flags' drivers to the matrix, runs it, stores the results in `out` and prints the
/// report. An empty `out` means a new folder. A staged run brings the records of its toolkits.
RunRecord execute_matrix(Executor& executor, Matrix matrix, const ExecutionFlags& flags,
                         const Path& out, const std::vector<ToolkitRecord>* staged = nullptr);

}  // namespace kerndiff
