#pragma once

#include "harness/triage/blame/blame.hpp"
#include "reports/terminal.hpp"

namespace kerndiff {

/// The answer in one line: "the kernel is at fault: ...".
std::string describe_blame(const Blame& blame);

/// "13.0.88 (sm_80, ptx, emulator)".
std::string describe_setting(const Setting& setting);

std::string format_blame(const Suspect& suspect, const Blame& blame, const Terminal& terminal);
std::string blame_as_json(const Suspect& suspect, const Blame& blame);

/// For a bug report, one list item each.
std::vector<std::string> blame_lines(const Blame& blame);
std::vector<std::string> workaround_lines(const Blame& blame);

}  // namespace kerndiff
