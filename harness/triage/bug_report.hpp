#pragma once

// Gathers what a bug report says about one failing case.

#include <optional>
#include <string>
#include <vector>

#include "harness/triage/standalone.hpp"
#include "harness/triage/suspect.hpp"

namespace kerndiff {

struct BugReportRequest {
  /// It holds the case's manifest and sources already.
  Path folder;
  /// Its case is as read from that manifest, and its setting adds no options. Its verdict must be a
  /// fail, a crash or a timeout.
  Suspect suspect;

  /// The releases on which to try the case too. If empty, those that are installed.
  std::vector<Toolkit> releases;

  unsigned threads = 1;
};

/// All that was found out for a report.
struct BugFacts {
  BugReportRequest request;
  CaseRun failing;
  /// Whether the failure showed again.
  bool was_repeated = true;
  /// One for each release, oldest first.
  std::vector<Result> releases;
  std::optional<CaseRun> passing;
  /// What sets that side apart: "on 13.1.80", "with -G".
  std::string passing_how;
  /// Each is empty where a side made no PTX.
  std::string failing_ptx;
  std::string passing_ptx;
  std::string diff;
  Standalone standalone;
};

/// Runs the case once on each release, and seeks a release or a setting in which it passes.
BugFacts gather_bug_facts(Executor& executor, const BugReportRequest& request);

}  // namespace kerndiff
