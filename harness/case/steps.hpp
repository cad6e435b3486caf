#pragma once

// A manifest's `launch`, `buffers`, `args` and `steps`.

#include "harness/case/array_file.hpp"
#include "harness/case/axes.hpp"

namespace kerndiff {

inline constexpr std::size_t step_count_limit = 1024;

/// Gives the case its buffers and steps, from either form of a manifest. Files are in `folder`.
void read_steps(const Combination& combination, ArrayFolder& folder, Case& test_case);

}  // namespace kerndiff
