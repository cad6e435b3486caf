#pragma once

#include "harness/sweep/lane.hpp"

namespace kerndiff {

/// The results of a sweep that has seen all its chunks, by toolkit and then by driver.
std::vector<std::vector<Result>> sweep_results(const SweepPlan& plan, const SweepFigures& figures);

}  // namespace kerndiff
