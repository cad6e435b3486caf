#pragma once

#include "harness/sweep/lane.hpp"

namespace kerndiff {

/// The results of each job of a sweep that has seen all its chunks, in the order of its drivers.
std::vector<std::vector<Result>> sweep_results(const Matrix& matrix, std::span<const Job> jobs,
                                               const SweepPlan& plan, const SweepFigures& figures);

}  // namespace kerndiff
