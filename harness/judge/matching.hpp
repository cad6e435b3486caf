#pragma once

#include <cstddef>
#include <functional>
#include <vector>

namespace kerndiff {

/// Between an item of the left list and one of the right, by their positions.
using Relation = std::function<bool(std::size_t left, std::size_t right)>;

struct MatchRules {
  Relation fits;
  /// The order in which both lists are sorted.
  Relation precedes;
  /// Empty if that order finds every pair. Otherwise it holds for each pair that fits, and the
  /// items that are near to one lie together, around its own place in the order.
  Relation is_near;
};

struct Matching {
  /// A different item of the right list for each of the left. Those that fit none go in order.
  std::vector<std::size_t> partners;
  /// Whether every pair fits.
  bool is_complete = true;
};

/// Pairs as many items of two lists of `count` as it can. The search beyond their order gives up
/// after a number of tries that is linear in `count`.
Matching match_sorted(std::size_t count, const MatchRules& rules);

}  // namespace kerndiff
