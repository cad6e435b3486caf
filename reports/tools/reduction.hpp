#pragma once

#include "harness/triage/reduce/reduction.hpp"
#include "reports/terminal.hpp"
#include "reports/tools/bug_report.hpp"

namespace kerndiff {

/// `repeat` is the command that runs the reduced case.
std::string format_reduction(const Case& original, const Reduction& reduction,
                             const std::string& repeat, const Terminal& terminal);

/// Who is to blame, which releases are affected, and where the report is.
std::string format_report_summary(const Blame& blame, const BugReport& report,
                                  const Terminal& terminal);

}  // namespace kerndiff
