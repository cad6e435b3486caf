#pragma once

// The Markdown of a bug report.

#include <optional>
#include <string>
#include <vector>

#include "harness/triage/bug_report.hpp"
#include "harness/triage/standalone.hpp"

namespace kerndiff {

/// All that was found out for a report, and the names of its files. A name is empty if there is no
/// such file.
struct BugFacts {
  const BugReportRequest& request;
  CaseRun failing;
  /// Whether the fault showed again.
  bool was_repeated = true;
  /// One for each release, oldest first.
  std::vector<Result> releases;
  std::optional<CaseRun> passing;
  /// What sets that side apart: "on 13.1.80", "with -G".
  std::string passing_how;
  std::string diff;
  Standalone standalone;
  std::string failing_ptx_file;
  std::string passing_ptx_file;
  std::string diff_file;
  std::string standalone_file;
};

/// "12.0.76 to 13.0.88, 13.3.33".
std::string affected_releases(const BugFacts& facts);

std::string format_bug_report(const BugFacts& facts);

}  // namespace kerndiff
