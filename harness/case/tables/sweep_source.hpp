#pragma once

#include <string_view>

#include "harness/model/case.hpp"
#include "harness/model/sweep.hpp"

namespace kerndiff {

/// It takes a buffer for each output and then, unless they are constants, one for each operand.
/// Each thread does one input, with no check of its index; for constants one thread does them all.
inline constexpr std::string_view sweep_kernel = "sweep";

/// Gives a sweep's case that kernel as its source, and takes it into the case's hash.
void write_sweep_source(Case& test_case);

}  // namespace kerndiff
