#pragma once

// Decides which candidates to try, and where a case changes among them. It runs nothing itself.

#include <functional>
#include <map>
#include <optional>
#include <vector>

#include "harness/triage/bisect/search.hpp"
#include "harness/triage/bisect/step.hpp"

namespace kerndiff {

/// How often a candidate must pass, once any has been seen to flake.
inline constexpr std::size_t tries_after_a_flake = 10;

struct BisectSettings {
  /// Whether to try every candidate.
  bool all = false;
  /// Further tries of each.
  unsigned retries = 1;
  /// If set, only a change in this counts.
  std::optional<Measure> measure;
};

struct Turn {
  Edge edge;
  ChangeKind kind = ChangeKind::regressed;
  /// For a change in cost, the measure that the search went by.
  std::optional<Measure> measure;
};

struct Bisection {
  /// The candidates that were tried, by their position.
  std::map<std::size_t, BisectStep> steps;
  /// In order.
  std::vector<Turn> turns;
  /// Whether the candidates tried also differ in ways that these do not account for.
  bool has_other_changes = false;

  /// Whether at least two candidates could be tested, and the others hide no change.
  bool is_decided() const;

  /// Where there are no turns: the first two neighbours of which one could be tested, and the other
  /// compiled the case but left it an `error` or `inconclusive`.
  std::optional<Edge> undecided_edge() const;
};

/// Tries both ends. If they differ, it narrows that change down. If they are alike or untestable,
/// it scans for a candidate that differs, and narrows down both its sides.
Bisection bisect(std::size_t count, const std::function<Result(std::size_t)>& attempt,
                 const BisectSettings& settings);

}  // namespace kerndiff
