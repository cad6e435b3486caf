#pragma once

#include <array>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "harness/judge/result.hpp"

namespace kerndiff {

enum class ChangeKind {
  added,
  now_skipped,
  regressed,
  fixed,
  error_changed,
  drifted,
  warnings_changed
};

constexpr auto names_of(ChangeKind /*tag*/) {
  return std::to_array<std::string_view>({"added", "now-skipped", "regressed", "fixed",
                                          "error-changed", "drifted", "warnings-changed"});
}

struct Change {
  /// The newer result's.
  ResultKey key;
  std::string from;
  std::string to;
  ChangeKind kind = ChangeKind::added;
  /// Those of the newer result's outputs that tell how a sweep's results changed.
  std::vector<Output> drifted;
  Status from_status = Status::pass;
  Status to_status = Status::pass;
  /// For a changed error, each side's. For changed warnings, the first few that only that side has.
  std::vector<std::string> from_messages;
  std::vector<std::string> to_messages;
};

/// Equal for two results that went wrong in the same way. Empty for one without an error.
std::string error_identity(const Verdict& verdict);

/// Equal for two results with the same warnings. Empty for one without any.
std::string warnings_identity(const Verdict& verdict);

/// The first kind of change that applies to a pair, if any does.
std::optional<ChangeKind> classify(const Verdict& older, const Verdict& newer);

/// The results that differ only in their toolkit, each row in the order given.
std::vector<std::vector<const Result*>> rows_by_toolkit(std::span<const Result> results);

/// The changes between neighbouring toolkits. Each row's results must come oldest toolkit first.
std::vector<Change> changes_within(std::span<const Result> results);

}  // namespace kerndiff
