#pragma once

#include "harness/fuzz/follow_up.hpp"
#include "reports/terminal.hpp"

namespace kerndiff {

std::string format_failure_group(const FuzzEnvironment& environment, const FailureGroup& group,
                                 const Terminal& terminal);

/// "4000 programs in 61 s, 2 findings".
std::string describe_progress(const FuzzRecord& record);

/// `skipped` are the settings that could not run, each with why.
std::string format_fuzz_summary(const FuzzRecord& record, std::span<const std::string> skipped,
                                const Terminal& terminal);

}  // namespace kerndiff
