#pragma once

#include <string>

#include "harness/results/run_record.hpp"
#include "reports/terminal.hpp"

namespace kerndiff {

/// The whole report of a run for a terminal or a log. Nothing comes before the cause of a failure.
/// `driver_note` says why its driver is the one that it is, or is empty.
std::string format_run(const StoredRun& run, const Terminal& terminal,
                       const std::string& driver_note = {});

/// Only how a run differs from its baseline.
std::string format_comparison(const StoredRun& run, const Terminal& terminal);

}  // namespace kerndiff
