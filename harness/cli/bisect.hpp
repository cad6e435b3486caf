#pragma once

#include <cstddef>

#include "harness/cli/run_flags.hpp"

namespace CLI {  // NOLINT(readability-identifier-naming)
class App;
}

namespace kerndiff {

struct BisectFlags {
  /// Those that choose and run a case.
  RunFlags run;
  bool all = false;
  bool json = false;
  bool no_install = false;
  std::size_t diff_lines = 80;
};

/// Throws Error for bad input, and returns the exit status.
int bisect_command(const BisectFlags& flags);

/// Declares the command, which sets `status`.
void add_bisect(CLI::App& app, int& status);

}  // namespace kerndiff
