#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "harness/model/result.hpp"

namespace kerndiff {

/// An axis is at one of these values.
struct Condition {
  std::string axis;
  std::vector<std::string> values;

  bool operator==(const Condition&) const = default;
};

/// About a manifest of which some combinations fail and others pass, on one toolkit and setting.
/// Those that do neither count for nothing.
struct Decider {
  /// With the manifest's stem as the case.
  ResultKey key;
  std::size_t failing = 0;
  std::size_t passing = 0;
  /// The fewest conditions that all failing combinations meet and no passing one does. Empty if
  /// there are none such.
  std::vector<Condition> conditions;
};

/// In the order of the results.
std::vector<Decider> find_deciders(std::span<const Result> results);

/// "TOPOLOGY decides: it fails only when TOPOLOGY=bounded (4 of 8 combinations)".
std::string describe(const Decider& decider);

}  // namespace kerndiff
