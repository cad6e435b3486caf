#pragma once

#include <string>
#include <vector>

#include "harness/results/run_record.hpp"

namespace kerndiff {

/// Holds a run against an older one. It marks the failures that the two share, points each new
/// failure to the code that the baseline kept, and returns the changes: those of the run's results
/// in their order, and then what is missing. Only the baseline's results of the run's own shard
/// count.
///
/// `name` stands for the run in a change whose two sides have the same toolkit and driver.
std::vector<Change> hold_against(RunRecord& run, const std::string& name,
                                 const StoredRun& baseline);

}  // namespace kerndiff
