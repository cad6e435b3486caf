#include <memory>

#include "harness/cli/bisect.hpp"
#include "harness/cli/run_options.hpp"

namespace kerndiff {

void add_bisect(CLI::App& app, int& status) {
  const auto flags = std::make_shared<BisectFlags>();
  RunFlags& run = flags->run;
  CLI::App& bisect =
      *app.add_subcommand("bisect", "Find the releases or drivers between which a case changes");
  bisect.add_option("CASE", run.selectors, "A manifest, or a name in the built-in suite")
      ->type_name("")
      ->required()
      ->check(not_empty());
  add_set(bisect, "--toolkit", run.toolkits, toolkit_help);
  add_set(bisect, "--driver", run.execution.drivers,
          "One driver; or several, oldest first, to bisect those with one toolkit");
  bisect.add_flag("--all", flags->all, "Try every one, and list every change");
  bisect.add_flag("--json", flags->json, "Print the changes as JSON");
  bisect.add_flag("--no-install", flags->no_install,
                  "BisectStep over releases that are not installed");
  bisect
      .add_option("--retries", run.execution.retries,
                  "How often each step is run again, to find flakes (default: 1)")
      ->check(CLI::Range(0, 100).description(""));
  bisect
      .add_option("--diff-lines", flags->diff_lines,
                  "How much of each PTX diff to show; 0 is all (default: 80)")
      ->check(CLI::Range(0, 1 << 30).description(""));
  add_case_flags(bisect, run);
  bisect.add_option("--device", run.execution.devices, "The GPU, by number (default: 0)")
      ->expected(1)
      ->allow_extra_args(false)
      ->type_name("N")
      ->check(CLI::Range(0, 999999).description(""));
  bisect.add_option("-j,--jobs", run.execution.jobs, "Threads for a sweep (default: all cores)")
      ->check(CLI::Range(1, 4096).description(""));
  bisect.callback([flags, &status] { status = bisect_command(*flags); });
}

}  // namespace kerndiff
