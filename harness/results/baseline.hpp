#pragma once

#include <string>
#include <vector>

#include "harness/results/run_record.hpp"

namespace kerndiff {

/// For each of the run's results, the baseline's that stands for the same thing, or null. A driver
/// that was upgraded stands for itself. Only the baseline's results of the run's own shard count.
std::vector<const Result*> counterparts_in(const RunRecord& baseline, const RunRecord& run);

/// Holds a run against an older one. It marks the failures that the two share, points each new
/// failure to the code that the baseline kept, and records the baseline, its drivers' upgrades and
/// the other machine code. It returns the changes: those of the run's results in their order, and
/// then what is missing.
///
/// `name` stands for the run in a change whose two sides have the same toolkit and driver.
std::vector<Change> hold_against(RunRecord& run, const std::string& name,
                                 const StoredRun& baseline);

}  // namespace kerndiff
