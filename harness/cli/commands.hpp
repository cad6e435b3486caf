#pragma once

// Each command has a file of its own name, with its flags and its work, and a row here.

#include <CLI/CLI.hpp>
#include <array>
#include <functional>

namespace kerndiff {

/// Carries out a command once its flags are parsed. It returns the exit status, and throws Error
/// for bad input.
using Action = std::function<int()>;

struct Subcommand {
  const char* name;
  /// Adds the command's flags, and returns what acts on them.
  Action (*declare)(CLI::App& command);
  const char* summary;
};

Action declare_run(CLI::App& command);
Action declare_finish(CLI::App& command);
Action declare_compare(CLI::App& command);
Action declare_merge(CLI::App& command);
Action declare_report(CLI::App& command);
Action declare_slurm(CLI::App& command);
Action declare_capture(CLI::App& command);
Action declare_new(CLI::App& command);
Action declare_bisect(CLI::App& command);
Action declare_blame(CLI::App& command);
Action declare_reduce(CLI::App& command);
Action declare_fuzz(CLI::App& command);
Action declare_list(CLI::App& command);
Action declare_doctor(CLI::App& command);
Action declare_toolkits(CLI::App& command);
Action declare_drivers(CLI::App& command);

/// In the order of `--help`.
inline constexpr auto subcommands = std::to_array<Subcommand>({
    {"run", declare_run, "Run cases over toolkits and drivers, and judge them"},
    {"finish", declare_finish, "Run and judge what `run --compile-only` stored"},
    {"compare", declare_compare, "Show what changed between two runs"},
    {"merge", declare_merge, "Join shards or runs into one, and judge it"},
    {"report", declare_report, "Make reports from stored results"},
    {"slurm", declare_slurm, "Submit a matrix as a job array and a merge job"},
    {"capture", declare_capture, "Run a build, a test or a script, and make cases of its kernels"},
    {"new", declare_new, "Write a manifest that runs, for a kernel of yours"},
    {"bisect", declare_bisect, "Find the releases or drivers between which a case changes"},
    {"blame", declare_blame, "Say which side a failure is due to, and what avoids it"},
    {"reduce", declare_reduce, "Shrink a failing case, and make a bug report of it"},
    {"fuzz", declare_fuzz, "Generate programs, and keep those that go wrong"},
    {"list", declare_list, "Show the names and descriptions of cases"},
    {"doctor", declare_doctor, "Try toolkits and drivers, and name what is wrong"},
    {"toolkits", declare_toolkits, "List, install and remove CUDA releases"},
    {"drivers", declare_drivers, "List, install and remove drivers' libraries, without root"},
});

}  // namespace kerndiff
