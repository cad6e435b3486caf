#pragma once

#include <array>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "harness/judge/result.hpp"

namespace kerndiff {

enum class ChangeKind { added, now_skipped, regressed, fixed, drifted };

constexpr auto names_of(ChangeKind /*tag*/) {
  return std::to_array<std::string_view>({"added", "now-skipped", "regressed", "fixed", "drifted"});
}

struct Change {
  /// The newer result's.
  ResultKey key;
  std::string from;
  std::string to;
  ChangeKind kind = ChangeKind::added;
  /// Those of the newer result's outputs that tell how a sweep's results changed.
  std::vector<Output> drifted;
};

/// The first kind of change that applies to a pair, if any does.
std::optional<ChangeKind> classify(const Verdict& older, const Verdict& newer);

/// The results that differ only in their toolkit, each row in the order given.
std::vector<std::vector<const Result*>> rows_by_toolkit(std::span<const Result> results);

/// The changes between neighbouring toolkits. Each row's results must come oldest toolkit first.
std::vector<Change> changes_within(std::span<const Result> results);

}  // namespace kerndiff
