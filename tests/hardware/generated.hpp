#pragma once

#include "harness/support/files.hpp"

namespace kerndiff::hardware {

/// Writes cases of generated PTX with what the host computes for them, for a GPU's machine, which
/// has no host compiler.
void write_generated_cases(const Path& folder);

}  // namespace kerndiff::hardware
