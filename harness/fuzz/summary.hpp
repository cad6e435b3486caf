#pragma once

// What a campaign says, and how it ends.

#include "harness/fuzz/follow_up.hpp"
#include "harness/results/tally.hpp"
#include "reports/terminal.hpp"

namespace kerndiff {

std::string format_fault_group(const FuzzEnvironment& environment, const FaultGroup& group,
                               const Terminal& terminal);

/// "4000 programs in 61 s, 2 findings".
std::string describe_progress(const FuzzRecord& record);

/// `skipped` are the settings that could not run, each with why.
std::string format_fuzz_summary(const FuzzRecord& record, std::span<const std::string> skipped,
                                const Terminal& terminal);

/// A campaign fails if it has a finding, or if more than 5% of its programs prove nothing.
ExitStatus exit_status_of(const FuzzRecord& record);

}  // namespace kerndiff
