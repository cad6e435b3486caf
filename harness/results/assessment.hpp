#pragma once

#include <optional>
#include <set>
#include <vector>

#include "harness/results/known.hpp"

namespace kerndiff {

inline constexpr double default_inconclusive_limit = 5;

/// What a run's results are held to.
struct Expectations {
  /// With nothing here, the results keep the marks that they have.
  std::optional<std::vector<KnownFailure>> known;
  std::optional<StoredRun> baseline;
  /// Changes that fail a run though nothing got worse: those against the baseline if there is one,
  /// and else those between its toolkits.
  std::set<ChangeKind> failing_changes;
  bool fails_if_stale = false;
  /// Whether a toolkit may have all its launches skipped.
  bool allows_no_launch = false;
  /// A percentage of the results that are no skips. It does not hold with a baseline.
  double inconclusive_limit = default_inconclusive_limit;
};

/// Marks the results of a run, and works out its changes, deciding parameters and conclusion.
void assess(StoredRun& run, const Expectations& expectations);

/// "3 changes for the worse: 2 regressed, 1 missing", or "" if there is none.
std::string describe_worse(std::span<const Change> changes);

}  // namespace kerndiff
