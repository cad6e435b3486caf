#pragma once

#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "harness/execute/saved_buffers.hpp"
#include "harness/execute/supplier.hpp"

namespace kerndiff {

/// What came of one job.
struct Ran {
  /// In the order of its drivers.
  std::vector<Result> results;
  /// Nothing for a job that was skipped.
  std::optional<Compilation> code;
  /// For each result of a case that is no sweep. Empty unless the matrix saves them.
  std::vector<SavedBuffers> buffers;
};

/// Hears of a run as it goes. Several threads may call these at once.
struct RunListener {
  /// With the job's position.
  std::function<void(std::size_t, Ran)> finished;
  std::function<void(const SweepProgress&)> advanced = [](const SweepProgress&) {};
  /// Where long sweeps keep what they have done, and find it again. If empty, they keep nothing.
  Path checkpoints;
};

/// Runs some of a plan's jobs, given in its order, on several threads.
void run_jobs(const Matrix& matrix, std::span<const Job> jobs, const Supplier& supplier,
              unsigned threads, const RunListener& listener);

/// Runs a small matrix in memory, and stores nothing. The jobs come in the order of plan_jobs.
std::vector<Ran> run_matrix(const Matrix& matrix, const Supplier& supplier, unsigned threads);

/// Asks `supplier` for all that run_jobs may need, and uses no device.
void rehearse_matrix(const Matrix& matrix, const Supplier& supplier, unsigned threads);

}  // namespace kerndiff
