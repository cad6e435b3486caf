#pragma once

#include <string>
#include <vector>

#include "harness/triage/blame/blame.hpp"
#include "harness/triage/bug_report.hpp"

namespace kerndiff {

struct BugReport {
  /// The files that were added to the folder, report.md first. None is a *.json.
  std::vector<Path> files;
  /// The releases with the same failure, in a few words: "12.0.76 to 13.0.88, 13.3.33".
  std::string affected;
};

/// Adds report.md to the case's folder, with the PTX of the failing and of a passing side, their
/// diff, and a standalone program. Where one of those cannot be made, report.md says why.
BugReport write_bug_report(const BugFacts& facts, const Blame& blame);

}  // namespace kerndiff
