#pragma once

// Many programs as one case. Block N runs program N, on a slice of the first argument.

#include <span>

#include "harness/fuzz/program.hpp"
#include "harness/model/case.hpp"

namespace kerndiff {

/// The source goes beside `manifest`, and neither is written. The host build decides the case.
Case case_of_programs(std::span<const Program> programs, std::uint64_t input_seed,
                      const Path& manifest = "/generated.json");

}  // namespace kerndiff
