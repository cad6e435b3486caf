#pragma once

#include "harness/sweep/tally.hpp"

namespace kerndiff {

/// How one output differs between two toolkits, over some chunks.
struct DriftTally {
  /// Without the names, the input and the worst errors.
  Drift drift;
  /// The number of the input with the largest change.
  std::uint64_t example = 0;

  /// Both columns have been through SweepTally::add.
  void add(const ChunkJudge& judge, const ChunkPlace& place, Column before, Column after);
  void merge(const DriftTally& other);
};

}  // namespace kerndiff
