#pragma once

#include "harness/cli/options.hpp"

namespace kerndiff {

/// Adds `blame` and `reduce`. The one that runs leaves its exit status in `status`.
void add_triage_commands(CLI::App& app, int& status);

}  // namespace kerndiff
