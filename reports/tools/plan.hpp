#pragma once

#include "harness/run/plan.hpp"
#include "reports/terminal.hpp"

namespace kerndiff {

/// What a dry run prints: a line for each case and target, and then the whole in numbers.
std::string format_plan(const Matrix& matrix, const std::vector<std::string>& known_files,
                        const std::string& baseline, const Terminal& terminal);

}  // namespace kerndiff
