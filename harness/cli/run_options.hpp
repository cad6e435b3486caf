#pragma once

#include "harness/cli/options.hpp"

namespace kerndiff {

struct RunFlags;

/// Adds the flags that say how a case is compiled and run, from --arch to --compile-memory.
void add_case_flags(CLI::App& run, RunFlags& flags);

/// Adds run, finish, compare, merge, report and slurm. The one that is chosen sets `status`.
void add_run_commands(CLI::App& app, int& status);

}  // namespace kerndiff
