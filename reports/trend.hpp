#pragma once

#include <string>

#include "harness/results/run_record.hpp"

namespace kerndiff {

/// All that a trend keeps of a run.
struct RunSummary {
  std::string name;
  std::string started;
  Conclusion conclusion;
  std::size_t results = 0;
  std::size_t passes = 0;
  /// Flakes and errors too.
  std::size_t unexpected = 0;
  /// Failures that are known, or that the baseline has too.
  std::size_t accepted = 0;
  std::size_t flaky = 0;
  std::size_t inconclusive = 0;
  std::size_t skips = 0;
};

RunSummary summarise(const StoredRun& run);

}  // namespace kerndiff
