#pragma once

// Many programs as one case. Block N runs program N, on a slice of the first argument.

#include <span>

#include "harness/case/case.hpp"
#include "harness/triage/fuzz/program.hpp"

namespace kerndiff {

/// The source goes beside `manifest`, and neither is written. The host build decides the case.
Case case_of_programs(std::span<const Program> programs, std::uint64_t input_seed,
                      const Path& manifest = "/generated.json");

}  // namespace kerndiff
