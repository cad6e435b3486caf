#pragma once

// Shrinks a failing case while its failure stays.

#include <map>

#include "harness/triage/blame/blame.hpp"
#include "harness/triage/reduce/interestingness.hpp"
#include "harness/triage/reduce/kept_cost.hpp"

namespace kerndiff {

struct ReductionOptions {
  /// Absolute. It and the sources beside it always hold the smallest case so far.
  Path manifest;
  unsigned threads = 1;
  double budget_seconds = 0;
  /// Hears one line whenever there is news. Only one thread calls it at a time.
  std::function<void(const std::string&)> tell = [](const std::string&) {};
  /// If set, a rise in this from another release is kept, and not a failure.
  std::optional<Measure> measure;
};

struct Reduction {
  /// As read back from the manifest, and tried once more.
  Suspect reduced;
  /// What every candidate had to pass on, such as "release 13.1.80", or empty.
  std::string control;
  /// What was not shrunk or not checked, and why.
  std::vector<std::string> notes;
  bool is_out_of_time = false;

  struct Tally {
    std::size_t count = 0;
    double seconds = 0;
  };
  std::map<CandidateResult, Tally> candidates;
  /// If a cost was kept: the release on which it is less, and the reduced case's figures.
  std::optional<CheaperRelease> cheaper;
};

/// Those that are not blank, in all the sources.
std::size_t count_lines(const Case& test_case);

/// Throws, before it writes anything, if the suspect has no failure or if
/// that is the kernel's or the reference's own.
Reduction reduce_case(const Suspect& suspect, const Alternatives& alternatives,
                      const ReductionOptions& options);

}  // namespace kerndiff
