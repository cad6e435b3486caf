#pragma once

#include <string>

#include "harness/triage/bisect/row.hpp"
#include "reports/terminal.hpp"

namespace kerndiff {

/// The answer in one line, then what was tried, then each change with its evidence. Each PTX diff
/// is cut after `diff_lines`, unless that is 0.
std::string format_bisection(const BisectedRow& row, const Terminal& terminal,
                             std::size_t diff_lines);

/// Why fewer than two candidates could be tested, in one line.
std::string describe_undecided(const BisectedRow& row);

}  // namespace kerndiff
