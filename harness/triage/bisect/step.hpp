#pragma once

// What the tries of one candidate come to.

#include <span>

#include "harness/results/changes.hpp"

namespace kerndiff {

struct BisectStep {
  /// That of a try with the commonest failure, if any try had one.
  Result result;
  std::size_t tries = 0;
  /// How many of them had that fault.
  std::size_t failures = 0;
  /// Whether tries that ended alike gave other bits, so that drift means nothing here.
  bool bits_vary = false;
  /// If set, only this measure counts, and a step that has it is decided whatever its status.
  std::optional<Measure> measure;

  bool is_intermittent() const { return failures > 0 && failures < tries; }
  bool is_decided() const {
    return measure ? result.measurements.values.contains(*measure)
                   : kerndiff::is_decided(result.verdict.status);
  }
};

/// An intermittent failure is still a failure. One that shows in just one of several tries may be
/// the machine's, and leaves the step inconclusive.
BisectStep settle_step(std::span<const Result> tries, std::optional<Measure> measure = {});

/// Those that cross a threshold. With a measure it is that one alone, and any change of a count.
std::vector<CostChange> costs_between(const BisectStep& older, const BisectStep& newer);

/// The change between two testable steps, if there is one.
std::optional<ChangeKind> change_between(const BisectStep& older, const BisectStep& newer);

}  // namespace kerndiff
