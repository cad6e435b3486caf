#pragma once

#include "harness/results/run_record.hpp"
#include "harness/run/plan.hpp"

namespace kerndiff {

/// As a RunRecord has it.
std::map<std::string, std::string> plan_of(const Matrix& matrix);

/// The record of a run that starts now: its plan, toolkits and drivers, and no results.
RunRecord start_record(const Matrix& matrix, std::vector<ToolkitRecord> toolkits);

/// Why `earlier` cannot go on as `now`, or "". Besides the plan, the shard, the libraries and the
/// devices must be the same.
std::string why_not_resumable(const RunRecord& earlier, const RunRecord& now,
                              std::span<const Case> cases);

}  // namespace kerndiff
