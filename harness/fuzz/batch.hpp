#pragma once

// Many programs as one case. Block N runs program N, on a slice of the first argument.

#include <span>

#include "harness/fuzz/program.hpp"
#include "harness/model/case.hpp"

namespace kerndiff {

/// The sources go beside `manifest`, and none is written. The host build decides the case, unless
/// its programs are lowered. They must be of one family.
Case case_of_programs(std::span<const Program> programs, std::uint64_t input_seed,
                      const Path& manifest = "/generated.json");

/// The same programs as C++ alone, with the same arguments, for the host to run.
Case reference_case_of(std::span<const Program> programs, std::uint64_t input_seed);

}  // namespace kerndiff
