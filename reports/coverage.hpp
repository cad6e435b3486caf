#pragma once

#include <span>
#include <string>
#include <vector>

#include "harness/model/result.hpp"
#include "reports/terminal.hpp"

namespace kerndiff {

/// "41% ran: 12 of 29 instructions; never ran: blur.cu:7-9, 14".
std::string describe(const Coverage& coverage);

/// For each case that passes with low coverage, its pass with the least, the lowest first. A case
/// is left out if another set of inputs of its manifest has coverage that is not low.
std::vector<const Result*> thinly_covered(std::span<const Result> results);

std::string format_low_coverage(std::span<const Result> results, const Terminal& terminal);

}  // namespace kerndiff
