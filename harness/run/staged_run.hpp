#pragma once

// A run in two parts: compiled on one machine, and finished on another that has only a driver. The
// folder between them is an executor's disk cache, with the matrix and a copy of this program.

#include <cstddef>
#include <vector>

#include "harness/execute/executor_options.hpp"
#include "harness/results/run_record.hpp"
#include "harness/run/plan.hpp"

namespace kerndiff {

struct StagingCounts {
  std::size_t compiles = 0;
  std::size_t failed = 0;
};

/// Fills `folder`, which must be new or empty, and which appears whole or not at all. The matrix
/// has no drivers.
StagingCounts stage_run(Matrix matrix, ExecutorOptions options, const Path& folder);

struct StagedRun {
  /// Without drivers.
  Matrix matrix;
  std::vector<ToolkitRecord> toolkits;
  /// It holds all that an executor needs for that matrix.
  DiskCache cache;
};

/// Throws if the folder is not one, is damaged, or was made by another build of kerndiff.
StagedRun open_staged_run(const Path& folder);

}  // namespace kerndiff
