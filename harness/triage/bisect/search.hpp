#pragma once

// Finds where something changes along a line of candidates. It knows nothing of CUDA.

#include <cstddef>
#include <functional>
#include <vector>

namespace kerndiff {

/// Two candidates that differ, with only untestable ones between them.
struct Edge {
  std::size_t before = 0;
  std::size_t after = 0;

  bool operator==(const Edge&) const = default;
};

/// Which of two differing candidates a third one is like.
enum class Likeness { before, after, neither };

/// Narrows `ends` until only candidates that are like neither lie between. It asks about each
/// candidate at most once, and where none is like neither, at most ceil(log2 N) times for N steps.
Edge narrow_edge(Edge ends, const std::function<Likeness(std::size_t)>& likeness_of);

/// The candidates between `ends`, in an order that meets a long stretch before a short one: the
/// middle, then the quarters, and so on.
std::vector<std::size_t> scan_order(Edge ends);

}  // namespace kerndiff
