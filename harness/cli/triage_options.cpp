#include "harness/cli/triage_options.hpp"

#include <memory>

#include "harness/cli/triage_flags.hpp"

namespace kerndiff {
namespace {

void add_suspect_flags(CLI::App& command, TriageFlags& flags) {
  RunFlags& run = flags.run;
  command.add_option("CASE", run.selectors, "A manifest, or a name in the built-in suite")
      ->type_name("")
      ->expected(1)
      ->check(not_empty())
      ->required();
  add_set(command, "--toolkit", run.toolkits, "The version (12.9, 12.9.86) or path where it fails")
      ->type_name("VERSION")
      ->required();
  command.add_flag("--install", run.installs, "Download that toolkit if it is missing");
  add_set(command, "--driver", run.execution.drivers, driver_help);
  add_set(command, "--device", run.execution.devices, "The GPU's number (default: 0)");
  add_set(command, "--arch", run.archs,
          "Such as sm_80 (default: the case's own, else the device's)");
  add_set(command, "--route", run.routes, "ptx, cubin or lto (default: the case's own, else ptx)");
  add_set(command, "--option-set", run.option_sets, "One more NVRTC option, as for run")
      ->type_name("NAME=OPTION");
  add_set(command, "--control", flags.controls,
          "Releases among which to seek one that passes, or none (default: all installed)");
  command.add_option("--depth", run.depth, "How many inputs a math function gets (default: quick)")
      ->check(one_of<Depth>());
  add_set(command, "--input", run.inputs, "Give a math function only this input")
      ->type_name("X[,Y]...");
  command
      .add_option("--timeout", run.timeout_seconds,
                  "Limit for each stage, unless the case sets one (default: 60)")
      ->type_name("SECONDS")
      ->check(CLI::Range(0.001, 1e6).description(""));
  command
      .add_option("--compile-memory", run.compile_mebibytes,
                  "Limit for each compile (default: 4096)")
      ->type_name("MIB")
      ->check(CLI::Range(1, 1 << 24).description(""));
}

void add_blame(CLI::App& app, int& status) {
  const auto flags = std::make_shared<TriageFlags>();
  CLI::App& blame =
      *app.add_subcommand("blame", "Say which side a failure is due to, and what avoids it");
  add_suspect_flags(blame, *flags);
  blame.add_flag("--json", flags->json, "Print the findings as JSON");
  blame.callback([flags, &status] { status = blame_command(*flags); });
}

void add_reduce(CLI::App& app, int& status) {
  constexpr double half_an_hour = 1800;
  const auto flags = std::make_shared<TriageFlags>(TriageFlags{.budget_seconds = half_an_hour});
  CLI::App& reduce =
      *app.add_subcommand("reduce", "Shrink a failing case, and make a bug report of it");
  add_suspect_flags(reduce, *flags);
  reduce.add_option("--out", flags->out, "A new or empty folder for the case and the report")
      ->type_name("DIR")
      ->check(not_empty())
      ->required();
  reduce.add_option("-j,--jobs", flags->jobs, "Candidates at a time (default: one for each core)")
      ->check(CLI::Range(1, 256).description(""));
  reduce.add_option("--budget", flags->budget_seconds, "When to stop shrinking (default: 1800)")
      ->type_name("SECONDS")
      ->check(CLI::Range(0.0, 1e7).description(""));
  reduce.callback([flags, &status] { status = reduce_command(*flags); });
}

}  // namespace

void add_triage_commands(CLI::App& app, int& status) {
  add_blame(app, status);
  add_reduce(app, status);
}

}  // namespace kerndiff
