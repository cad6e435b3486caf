#pragma once

#include "harness/cli/run_flags.hpp"

namespace kerndiff {

/// Fills each flag that was not given from the flags' matrix file, if they name one. Throws
/// "FILE: KEY: CAUSE", for a key that a flag overrides too.
void apply_matrix_file(RunFlags& flags);

}  // namespace kerndiff
