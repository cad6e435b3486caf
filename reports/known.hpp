#pragma once

#include <span>
#include <string>

#include "reports/terminal.hpp"

namespace kerndiff {

/// A line for each of the first few failures that are known, or that the baseline has too.
std::string format_accepted(std::span<const Result> results, const Terminal& terminal);

/// A line for each known failure that did not happen where it should have.
std::string format_stale(std::span<const Result> results, const Terminal& terminal);

}  // namespace kerndiff
