#pragma once

// Turns the folder of one failing case into a bug report.

#include <string>
#include <vector>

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
  /// Plain text, one list item each. Either may be empty.
  std::vector<std::string> blame;
  std::vector<std::string> workarounds;

  unsigned threads = 1;
};

struct BugReport {
  /// The files that were added to the folder, report.md first. None is a *.json.
  std::vector<Path> files;
  /// Those with the same fault, in a few words: "12.0.76 to 13.0.88".
  std::string affected;
};

/// Runs the case once on each release, and adds report.md, the PTX of the failing and of a passing
/// side with their diff, and a standalone program. Where one cannot be made, report.md says why.
BugReport write_bug_report(Executor& executor, const BugReportRequest& request);

}  // namespace kerndiff
