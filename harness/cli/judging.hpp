#pragma once

#include <array>
#include <string_view>

#include "harness/cli/run_flags.hpp"
#include "harness/results/assessment.hpp"

namespace kerndiff {

/// What `--known` takes for the suite's own file.
inline constexpr std::string_view built_in_name = "built-in";

inline constexpr auto fail_on_names = std::to_array<std::string_view>(
    {"drifted", "error-changed", "warnings-changed", "costlier", "stale"});

/// Reads the files that the flags name.
Expectations read_expectations(const JudgingFlags& flags);

/// Does what `--write-known` asks, if it was given.
void write_known(const RunRecord& run, const JudgingFlags& flags);

}  // namespace kerndiff
