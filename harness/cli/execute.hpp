#pragma once

// The second half of a run, which `run` and `finish` share.

#include "harness/cli/run_flags.hpp"
#include "harness/execute/supplier.hpp"

namespace kerndiff {

unsigned threads_for(const ExecutionFlags& flags);

/// Adds the flags' drivers to the matrix, runs it, stores the results in `out` and prints the
/// report. An empty `out` means a new folder.
RunRecord execute_matrix(Matrix matrix, const Supplier& supplier, const ExecutionFlags& flags,
                         const Path& out);

}  // namespace kerndiff
