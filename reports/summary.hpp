#pragma once

#include <string>

#include "harness/results/tally.hpp"
#include "reports/terminal.hpp"

namespace kerndiff {

/// The closing lines of a run: the skips by reason, the counts, and the conclusion.
std::string format_summary(const Tally& tally, const Conclusion& conclusion,
                           const Path& results_file, const Terminal& terminal);

/// "12 pass, 2 fail; of the failures, 1 known".
std::string format_counts(const Tally& tally, const Terminal& terminal);

/// "OK", "FAILED" or "ERROR".
const char* label_of(const Conclusion& conclusion);

/// "FAILED: 1 unexpected result".
std::string format_conclusion(const Conclusion& conclusion, const Terminal& terminal);

}  // namespace kerndiff
