#pragma once

// A run's news, grouped by cause.

#include <array>
#include <string>
#include <string_view>
#include <vector>

#include "reports/run_index.hpp"

namespace kerndiff {

/// The worst news first.
enum class Section {
  unjudged,
  unexpected,
  flaky,
  /// A change that fails the run though no result does: lost coverage, or drift on request.
  worse,
  stale,
  inconclusive,
  known,
  as_in_baseline,
  changed,
};

constexpr auto names_of(Section /*tag*/) {
  return std::to_array<std::string_view>({"Could not be judged", "Unexpected failures", "Flakes",
                                          "Lost coverage and other changes for the worse",
                                          "Stale known failures", "Inconclusive", "Known failures",
                                          "Failures that the baseline has too", "Other changes"});
}

constexpr bool fails_the_run(Section section) {
  return section <= Section::worse;
}

/// The results, or the changes, that are taken to have one cause.
struct Topic {
  Section section = Section::unexpected;
  /// A status or a kind of change.
  std::string label;
  /// One line. It may be empty.
  std::string cause;
  /// They point into the run. The first is the example.
  std::vector<const ResultKey*> keys;
  /// Whether some of them passed on the toolkit before, or in the baseline.
  bool has_regressed = false;
  /// Whether the run's newest toolkit has some of them.
  bool is_on_newest = false;

  /// Each names the first few, and how many more there are.
  std::string cases;
  std::string toolkits;
  std::string settings;
  /// "regressed in 12.8.61, fixed in 13.0.48". It may be empty.
  std::string history;
  /// Both sides' messages, or the parameters that decide.
  std::vector<std::string> notes;
};

/// By section, and in each the regressions first, and then what the newest toolkit has.
std::vector<Topic> topics_of(const RunIndex& index);

}  // namespace kerndiff
