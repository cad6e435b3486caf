#pragma once

#include "harness/triage/blame/blame.hpp"
#include "reports/terminal.hpp"

namespace kerndiff {

std::string format_blame(const Suspect& suspect, const Blame& blame, const Terminal& terminal);
/// The same without colours, for a file.
std::string format_plain_blame(const Suspect& suspect, const Blame& blame);
std::string blame_as_json(const Suspect& suspect, const Blame& blame);

/// For a bug report, one list item each.
std::vector<std::string> blame_lines(const Blame& blame);
std::vector<std::string> workaround_lines(const Blame& blame);

}  // namespace kerndiff
