#pragma once

#include <functional>
#include <span>
#include <vector>

#include "harness/run/output_folder.hpp"
#include "harness/run/supplier.hpp"

namespace kerndiff {

/// Where a sweep's news goes. Several threads may call these at once.
struct SweepListener {
  /// A job's position, and its results in the order of its drivers.
  std::function<void(std::size_t, std::vector<Result>)> finished;
  std::function<void(const SweepProgress&)> advanced;
};

/// Runs those of the jobs whose case is a sweep. One function's toolkits go together, and its
/// chunks are shared among the threads.
void run_sweeps(const Matrix& matrix, std::span<const Job> jobs, const Supplier& supplier,
                unsigned threads, const OutputFolder& folder, const SweepListener& listener);

}  // namespace kerndiff
