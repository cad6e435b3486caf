#pragma once

#include <array>
#include <optional>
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
};

constexpr auto names_of(ChangeKind /*tag*/) {
  return std::to_array<std::string_view>({"added", "missing", "flaky", "now-skipped", "regressed",
                                          "fixed", "error-changed", "drifted", "warnings-changed",
                                          "now-undecided", "case-edited"});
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
};

/// The first kind of change that applies to a pair, if any does.
std::optional<ChangeKind> classify(const Verdict& older, const Verdict& newer);

/// The same, with regard to flakes.
std::optional<ChangeKind> classify(const Result& older, const Result& newer);

/// One line in the place of warnings that no user can mend.
std::string describe_toolkit_warnings(std::uint64_t count);

/// Its sides are named by their toolkits.
Change describe_change(const Result& older, const Result& newer, ChangeKind kind);

/// The results that differ only in their toolkit, each row in the order given.
std::vector<std::vector<const Result*>> rows_by_toolkit(std::span<const Result> results);

/// The changes between neighbouring toolkits. Each row's results must come oldest toolkit first.
/// A flake on the oldest is paired with itself.
std::vector<Change> changes_within(std::span<const Result> results);

}  // namespace kerndiff
