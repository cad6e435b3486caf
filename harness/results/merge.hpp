#pragma once

#include <span>
#include <string>
#include <vector>

#include "harness/results/run_record.hpp"

namespace kerndiff {

/// "as its depth it has full, not quick", for the first part in which `other` differs, or "".
std::string plan_difference(const std::map<std::string, std::string>& plan,
                            const std::map<std::string, std::string>& other);

/// Shards whose starts leave a longer gap are of different nights.
inline constexpr int longest_gap_hours = 20;

/// Joins the shards of one plan, or whole runs that have no result in common. The paths in its
/// results are absolute, and it has no changes or conclusion yet. Shards that are not there are in
/// `missing_shards`. Throws with all that are doubled or foreign, which includes shards of another
/// driver release and, unless `takes_any_age`, of another night.
RunRecord merge_runs(std::vector<StoredRun> runs, bool takes_any_age = false);

/// "shard 3 of 8 is missing", "shards 2, 5 of 8 are missing".
std::string describe_missing(std::span<const unsigned> missing, unsigned count);

/// Each path of a kept file in a result.
std::vector<std::string*> kept_paths(Result& result);

}  // namespace kerndiff
