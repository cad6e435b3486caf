#pragma once

#include <optional>
#include <set>
#include <vector>

#include "harness/results/costs.hpp"
#include "harness/results/known.hpp"

namespace kerndiff {

inline constexpr double default_inconclusive_limit = 5;

/// What a run's results are held to.
struct Expectations {
  /// With nothing here, the results keep the marks that they have.
  std::optional<std::vector<KnownFailure>> known;
  std::optional<StoredRun> baseline;
  /// Changes that fail a run though nothing got worse: those against the baseline if there is one,
  /// and else those between its toolkits and drivers.
  std::set<ChangeKind> failing_changes;
  bool fails_if_stale = false;
  /// Whether a toolkit or a driver may have all its launches skipped.
  bool allows_no_launch = false;
  /// A percentage of the results that are no skips. It does not hold with a baseline.
  double inconclusive_limit = default_inconclusive_limit;
};

/// The times of the run's own that must be measured again before a change in them is reported.
std::vector<Doubt> doubts_in(const RunRecord& run, const Expectations& expectations);

/// Marks the results of a run, and works out its changes, deciding parameters and conclusion.
void assess(StoredRun& run, const Expectations& expectations);

/// "3 changes for the worse: 2 regressed, 1 missing", or "" if there is none.
std::string describe_worse(std::span<const Change> changes);

}  // namespace kerndiff
