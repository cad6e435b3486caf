#pragma once

#include <array>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "harness/judge/fault.hpp"
#include "harness/model/result.hpp"

namespace kerndiff {

enum class ChangeKind {
  added,
  missing,
  flaky,
  now_skipped,
  regressed,
  fixed,
  error_changed,
  drifted,
  warnings_changed,
  /// These two are found only between runs.
  now_undecided,
  case_edited,
  costlier,
  cheaper,
};

constexpr auto names_of(ChangeKind /*tag*/) {
  return std::to_array<std::string_view>({"added", "missing", "flaky", "now-skipped", "regressed",
                                          "fixed", "error-changed", "drifted", "warnings-changed",
                                          "now-undecided", "case-edited", "costlier", "cheaper"});
}

constexpr bool is_about_cost(ChangeKind kind) {
  return kind == ChangeKind::costlier || kind == ChangeKind::cheaper;
}

struct Change {
  /// The newer result's, or what a missing one's would be.
  ResultKey key;
  std::string from;
  std::string to;
  ChangeKind kind = ChangeKind::added;
  /// Those of the newer result's outputs that tell how a sweep's results changed.
  std::vector<Output> drifted;
  /// Nothing for a side that has no result.
  std::optional<Status> from_status = Status::pass;
  std::optional<Status> to_status = Status::pass;
  /// For a changed error, each side's. For changed warnings, the first few that only that side has.
  std::vector<std::string> from_messages;
  std::vector<std::string> to_messages;
  /// One line: why the side that went wrong did, or what drifted. It may be empty.
  std::string reason;
  /// Whether the older side is a baseline's result, and not the toolkit before.
  bool is_against_baseline = false;
  /// Whether it makes the run fail.
  bool is_worse = false;
  /// Whether the older side is the driver before. The sides are then named by their versions.
  bool is_between_drivers = false;
  /// The measurements that crossed a threshold, whatever the kind.
  std::vector<CostChange> costs;

  bool is_costlier() const { return std::ranges::any_of(costs, &CostChange::is_costlier); }
};

/// The cases of which two toolkits, drivers or runs made the same PTX but other machine code.
struct OtherCode {
  /// As in a Change.
  std::string from;
  std::string to;
  bool is_against_baseline = false;
  bool is_between_drivers = false;
  std::set<std::string> cases;
};

/// Adds the case to the entry with the same sides as `change`.
void add_other_code(std::vector<OtherCode>& all, const Change& change);

/// Two results of one run that differ in their toolkit, or in their driver, and have none between.
struct Neighbours {
  const Result* older = nullptr;
  const Result* newer = nullptr;
  bool are_drivers = false;

  /// Gives a change between them its sides.
  void name(Change& change) const;
};

/// The first kind of change that applies to a pair, if any does.
std::optional<ChangeKind> classify(const Verdict& older, const Verdict& newer);

/// `costlier` if any cost rose, and else `cheaper` if any fell.
std::optional<ChangeKind> classify(std::span<const CostChange> costs);

/// With regard to verdicts, flakes and costs.
std::optional<ChangeKind> classify(const Result& older, const Result& newer);

/// One line in the place of warnings that no user can mend.
std::string describe_toolkit_warnings(std::uint64_t count);

/// Its sides are named by their toolkits.
Change describe_change(const Result& older, const Result& newer, ChangeKind kind);

/// The results that differ only in their toolkit, each row in the order given.
std::vector<std::vector<const Result*>> rows_by_toolkit(std::span<const Result> results);

/// Those that differ only in their driver, oldest first. Emulated cards have rows of their
/// own, and any other driver without a version is in none.
std::vector<std::vector<const Result*>> rows_by_driver(std::span<const Result> results);

/// Along toolkits, and then along drivers. Each row's results must come oldest toolkit first.
std::vector<Neighbours> neighbours_in(std::span<const Result> results);

/// The changes between those. A flake on the oldest toolkit is paired with itself.
std::vector<Change> changes_within(std::span<const Result> results);

}  // namespace kerndiff
