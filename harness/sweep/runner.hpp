#pragma once

#include "harness/run/runner.hpp"

namespace kerndiff {

/// Runs those of the jobs whose case is a sweep. One function's toolkits go together, and its
/// chunks are shared among the threads.
void run_sweeps(const Matrix& matrix, std::span<const Job> jobs, const Supplier& supplier,
                unsigned threads, const RunListener& listener);

}  // namespace kerndiff
