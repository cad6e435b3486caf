#pragma once

#include <span>
#include <string>

#include "harness/results/changes.hpp"
#include "reports/terminal.hpp"

namespace kerndiff {

/// The changes that fail the run, each once for all its toolkits, in at most `most_lines` lines.
std::string format_worse_changes(std::span<const Change> changes, std::size_t most_lines,
                                 const Terminal& terminal);

/// The same for the other changes against a baseline.
std::string format_other_changes(std::span<const Change> changes, std::size_t most_lines,
                                 const Terminal& terminal);

}  // namespace kerndiff
