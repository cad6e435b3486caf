#include <memory>

#include "harness/cli/fuzz.hpp"
#include "harness/cli/options.hpp"

namespace kerndiff {

void add_fuzz(CLI::App& app, int& status) {
  // Any JSON tool keeps such a number whole.
  const auto whole_from = [](std::int64_t least) {
    return CLI::Range(least, std::int64_t{1} << 53).description("");
  };
  constexpr double five_minutes = 300;
  const auto flags = std::make_shared<FuzzFlags>(FuzzFlags{.budget_seconds = five_minutes});
  RunFlags& run = flags->run;
  CLI::App& fuzz = *app.add_subcommand("fuzz", "Generate programs, and keep those that go wrong");
  add_set(fuzz, "--toolkit", run.toolkits, toolkit_help);
  fuzz.add_flag("--install", run.installs, "Download those toolkits that are missing");
  add_set(fuzz, "--driver", run.execution.drivers, driver_help);
  add_set(fuzz, "--device", run.execution.devices, "The GPUs' numbers (default: 0)");
  add_set(fuzz, "--arch", run.archs, "Default: a GPU's own; sm_80 and sm_100 on the emulator");
  add_set(fuzz, "--route", run.routes, "ptx, cubin or lto (default: ptx)");
  add_set(fuzz, "--option-set", run.option_sets, "More NVRTC options, as for run")
      ->type_name("NAME=OPTION");
  fuzz.add_option("--seed", flags->seed, "Decides all the programs (default: 1)")
      ->type_name("N")
      ->check(whole_from(0));
  fuzz.add_option("--count", flags->count,
                  "How many programs, in all shards together (default: 1000, without --time)")
      ->type_name("N")
      ->check(whole_from(1));
  fuzz.add_option("--time", flags->seconds, "Start no programs after so long")
      ->type_name("SECONDS")
      ->check(CLI::Range(0.001, 1e9).description(""));
  fuzz.add_option("--out", run.execution.out, "A new or empty folder for the findings")
      ->type_name("DIR")
      ->check(not_empty());
  fuzz.add_option("--shard", run.execution.shard, "Try only this part of the programs, from 1")
      ->type_name("I/N");
  fuzz.add_flag("--resume", run.execution.resume, "Go on with the campaign in --out");
  fuzz.add_flag("--reduce", flags->reduces, "Reduce each finding, and make a bug report of it");
  fuzz.add_option("--budget", flags->budget_seconds, "For each reduction (default: 300)")
      ->type_name("SECONDS")
      ->check(CLI::Range(0.0, 1e7).description(""))
      ->needs("--reduce");
  fuzz.add_option("--timeout", run.timeout_seconds,
                  "Limit for each stage (default: 60 to compile; to run, 2, or 10 with a GPU)")
      ->type_name("SECONDS")
      ->check(CLI::Range(0.001, 1e6).description(""));
  fuzz.add_option("-j,--jobs", run.execution.jobs, "Batches at a time (default: one for each core)")
      ->check(CLI::Range(1, 256).description(""));
  fuzz.add_option("--print", flags->printed, "Print the source of this program, and run nothing")
      ->type_name("N")
      ->check(whole_from(0))
      ->excludes("--out", "--count", "--time", "--reduce");
  fuzz.callback([flags, &status] { status = fuzz_command(*flags); });
}

}  // namespace kerndiff
