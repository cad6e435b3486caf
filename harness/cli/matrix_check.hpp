#pragma once

#include <span>

#include "harness/cli/run_flags.hpp"
#include "harness/results/run_record.hpp"

namespace kerndiff {

/// Throws unless the runs, taken together, are what the matrix file behind `flags` asks for. Only
/// the keys that the file states count, and no toolkit or driver need be on this machine.
void hold_to_matrix(std::span<const StoredRun> runs, RunFlags flags);

}  // namespace kerndiff
