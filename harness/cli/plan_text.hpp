#pragma once

#include "harness/cli/run_flags.hpp"
#include "reports/terminal.hpp"

namespace kerndiff {

/// What a dry run prints: a line for each case and target, and then the whole in numbers.
std::string format_plan(const Matrix& matrix, const JudgingFlags& judging,
                        const Terminal& terminal);

}  // namespace kerndiff
