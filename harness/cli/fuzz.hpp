#pragma once

#include <cstdint>

#include "harness/cli/run_flags.hpp"

namespace CLI {  // NOLINT(readability-identifier-naming)
class App;
}

namespace kerndiff {

struct FuzzFlags {
  /// The settings, and where and how the campaign runs. It has no cases.
  RunFlags run;
  std::uint64_t seed = 1;
  std::optional<std::uint64_t> count;
  std::optional<double> seconds;
  /// The number of a program to print, in place of a campaign.
  std::optional<std::uint64_t> printed;
  bool reduces = false;
  double budget_seconds = 0;
};

/// Throws Error for bad input, and returns the exit status.
int fuzz_command(const FuzzFlags& flags);

void add_fuzz(CLI::App& app, int& status);

}  // namespace kerndiff
