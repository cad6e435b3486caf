#pragma once

#include <span>
#include <string>

#include "harness/results/run_record.hpp"
#include "reports/terminal.hpp"

namespace kerndiff {

/// Every measurement, for a run that is small enough to show them all.
std::string format_measurements(std::span<const Result> results, const Terminal& terminal);

/// The costs that crossed a threshold, the rises first. Those that a baseline's list of changes
/// already tells are left out.
std::string format_cost_changes(std::span<const Change> changes, const Terminal& terminal);

/// "12.6.77 -> 12.6.85: a, b", for each two sides that are news. Those are the baseline's
/// if there is one.
std::vector<std::string> describe_other_code(const RunRecord& run);

std::string format_other_code(const RunRecord& run, const Terminal& terminal);

}  // namespace kerndiff
