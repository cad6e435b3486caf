#pragma once

#include "harness/cli/options.hpp"

namespace kerndiff {

/// Adds run, finish, compare, merge, report and slurm. The one that is chosen sets `status`.
void add_run_commands(CLI::App& app, int& status);

}  // namespace kerndiff
