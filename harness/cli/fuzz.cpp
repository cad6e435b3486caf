#include <unistd.h>

#include <limits>

#include "harness/cli/commands.hpp"
#include "harness/cli/matrix_flags.hpp"
#include "harness/cli/options.hpp"
#include "harness/cli/triage_flags.hpp"
#include "harness/fuzz/batch.hpp"
#include "harness/fuzz/campaign.hpp"
#include "harness/fuzz/generator.hpp"
#include "harness/results/tally.hpp"
#include "harness/support/parallel.hpp"
#include "harness/toolkit/selection.hpp"
#include "harness/triage/reduce/cvise.hpp"
#include "reports/tools/blame.hpp"
#include "reports/tools/fuzz.hpp"

namespace kerndiff {
namespace {

struct FuzzFlags {
  /// The settings, and where and how the campaign runs. It has no cases.
  RunFlags run;
  std::string family = "cuda";
  std::vector<std::string> without;
  std::uint64_t seed = 1;
  std::optional<std::uint64_t> count;
  std::optional<double> seconds;
  /// The number of a program to print, in place of a campaign.
  std::optional<std::uint64_t> printed;
  bool reduces = false;
  double budget_seconds = 0;
};

constexpr std::uint64_t default_count = 1000;
constexpr double seconds_between_news = 60;

/// A batch runs for a small part of one second, and each hang costs the limit several times over.
/// A GPU's driver must first compile the batch.
double default_run_seconds(const std::vector<Driver>& drivers) {
  const auto is_emulator = [](const Driver& driver) { return driver.device.is_emulator; };
  return std::ranges::all_of(drivers, is_emulator) ? 2 : 10;
}

/// Oldest release first.
std::vector<Setting> settings_of(Executor& executor, Family family, const Matrix& matrix,
                                 const StageLimits& limits) {
  const std::vector<Route> routes =
      matrix.routes.empty() ? std::vector{family == Family::linked ? Route::lto : Route::ptx}
                            : matrix.routes;
  std::vector<Setting> settings;
  for (const Toolkit& toolkit : matrix.toolkits) {
    const Compiler& compiler = executor.compilers().of(toolkit);
    for (const Driver& driver : matrix.drivers) {
      // One arch for each of NVVM's generations.
      const std::vector<std::string> usual =
          driver.device.is_emulator
              ? std::vector<std::string>{"sm_80", "sm_100"}
              : std::vector{driver.default_arch(compiler.archs(), Route::ptx)};
      for (const std::string& arch : matrix.archs.empty() ? usual : matrix.archs) {
        for (const Route route : routes) {
          for (const OptionSet& set : matrix.sets_to_run()) {
            settings.push_back({toolkit, driver, {arch, route}, set, limits});
          }
        }
      }
    }
  }
  return settings;
}

/// Those that have no bug report yet. One that cannot be reduced does not stop the others.
void reduce_findings(const FuzzFlags& flags, const FuzzEnvironment& environment,
                     const FuzzRecord& record) {
  for (const FailureGroup& group : record.groups) {
    const Path manifest = manifest_of(environment.folder, group);
    const Path folder = manifest.parent_path() / "reduced";
    if (!group.is_finding() || std::filesystem::exists(folder)) {
      continue;
    }
    const Setting& setting = setting_of(environment, group);
    const Toolkit& toolkit = setting.toolkit;
    TriageFlags reduction{.run = {.selectors = {manifest},
                                  .toolkits = {selector_of(toolkit)},
                                  .timeout_seconds = flags.run.timeout_seconds},
                          .out = folder,
                          .jobs = flags.run.execution.jobs,
                          .budget_seconds = flags.budget_seconds};
    reduction.run.execution.drivers = {setting.driver.name};
    reduction.run.execution.devices = flags.run.execution.devices;
    try {
      reduce_command(reduction);
    } catch (const Error& error) {
      fmt::print("{}: not reduced: {}\n", printable(group.name), printable(error.what()));
    }
    fmt::print("\n");
  }
}

Names read_constructs(const std::vector<std::string>& wanted, Family family) {
  const Names all = wanted.empty() ? Names{} : constructs_in(family);
  for (const std::string& construct : wanted) {
    if (!all.contains(construct)) {
      throw Error("--without: '{}' is no construct of the family {}, which has {}", construct,
                  name_of(family), join(std::vector(all.begin(), all.end()), ", "));
    }
  }
  return {wanted.begin(), wanted.end()};
}

int fuzz_command(const FuzzFlags& flags) {
  const Family family = from_name<Family>(flags.family).value();
  const Names without = read_constructs(flags.without, family);
  if (flags.printed) {
    Program program = program_of({family, without, flags.seed}, *flags.printed);
    program.is_inlined = true;
    const Case printed = case_of_programs({&program, 1}, 0);
    for (const Source& source : printed.program.sources) {
      fmt::print("{}", source.text);
    }
    return 0;
  }
  const ExecutionFlags& execution = flags.run.execution;
  if (execution.out.empty()) {
    throw Error("--out is required; see --help");
  }
  if (flags.reduces) {
    find_cvise();
  }
  Matrix matrix = read_matrix_without_cases(flags.run);
  const DriverSelection selection = open_drivers(execution);
  matrix.drivers = selection.drivers;
  FuzzOptions options{.family = family,
                      .without = without,
                      .seed = flags.seed,
                      .count = flags.count.value_or(
                          flags.seconds ? std::numeric_limits<std::int64_t>::max() : default_count),
                      .seconds = flags.seconds.value_or(std::numeric_limits<double>::infinity()),
                      .shard = matrix.shard,
                      .resumes = execution.resume,
                      .threads = execution.jobs == 0 ? usable_cores() : execution.jobs};
  const StageLimits limits{
      .compile_seconds = matrix.timeout_seconds,
      .run_seconds = flags.run.timeout_seconds.value_or(default_run_seconds(matrix.drivers))};
  // No batch comes twice, so its host builds are not worth keeping.
  const ScratchFolder host_cache;
  Executor executor({.threads = options.threads, .host_cache = host_cache.path()});
  std::vector<std::string> skipped;
  const FuzzEnvironment environment{
      runnable_settings(executor, family, settings_of(executor, family, matrix, limits), skipped),
      alternatives_among(selection, matrix.toolkits), execution.out, format_plain_blame,
      read_known(built_in_known_failures())};
  if (environment.settings.empty()) {
    throw Error("nothing would be checked:\n  {}", join(skipped, "\n  "));
  }

  const Terminal terminal = Terminal::detect(STDOUT_FILENO);
  double next_news = 0;
  options.advanced = [&](const FuzzRecord& record, std::size_t old_groups) {
    for (const FailureGroup& group : std::span(record.groups).subspan(old_groups)) {
      fmt::print("{}\n", format_failure_group(environment, group, terminal));
    }
    std::fflush(stdout);
    if (record.seconds >= next_news) {
      next_news = record.seconds + seconds_between_news;
      fmt::print(stderr, "{}\n", describe_progress(record));
    }
  };
  const FuzzRecord record = run_fuzz_campaign(executor, options, environment);
  if (flags.reduces) {
    reduce_findings(flags, environment, record);
  }
  fmt::print("{}", format_fuzz_summary(record, skipped, terminal));
  return static_cast<int>(record.has_failed() ? ExitStatus::unexpected : ExitStatus::fine);
}

}  // namespace

Action declare_fuzz(CLI::App& command) {
  // Any JSON tool keeps such a number whole.
  const auto whole_from = [](std::int64_t least) {
    return CLI::Range(least, std::int64_t{1} << 53).description("");
  };
  constexpr double five_minutes = 300;
  const auto flags = std::make_shared<FuzzFlags>(FuzzFlags{.budget_seconds = five_minutes});
  RunFlags& run = flags->run;
  add_set(command, "--toolkit", run.toolkits, toolkit_help);
  command.add_flag("--install", run.installs, "Download those toolkits that are missing");
  add_set(command, "--driver", run.execution.drivers, driver_help);
  add_set(command, "--device", run.execution.devices, "The GPUs' numbers (default: 0)");
  add_set(command, "--arch", run.archs, "Default: a GPU's own; sm_80 and sm_100 on the emulator");
  add_set(command, "--route", run.routes, "ptx, cubin or lto (default: ptx, or lto for linked)");
  add_set(command, "--option-set", run.option_sets, "More NVRTC options, as for run")
      ->type_name("NAME=OPTION");
  command
      .add_option("--family", flags->family,
                  "cuda, libraries, nvcc, dormant, ir, linked or ptx (default: cuda)")
      ->type_name("NAME")
      ->check(one_of<Family>());
  add_set(command, "--without", flags->without, "Constructs to leave out, such as a known bug's")
      ->delimiter(',');
  command.add_option("--seed", flags->seed, "Decides all the programs (default: 1)")
      ->type_name("N")
      ->check(whole_from(0));
  command
      .add_option("--count", flags->count,
                  "How many programs, in all shards together (default: 1000, without --time)")
      ->type_name("N")
      ->check(whole_from(1));
  command.add_option("--time", flags->seconds, "Start no programs after so long")
      ->type_name("SECONDS")
      ->check(CLI::Range(0.001, 1e9).description(""));
  command.add_option("--out", run.execution.out, "A new or empty folder for the findings")
      ->type_name("DIR")
      ->check(not_empty());
  command.add_option("--shard", run.execution.shard, "Try only this part of the programs, from 1")
      ->type_name("I/N");
  command.add_flag("--resume", run.execution.resume, "Go on with the campaign in --out");
  command.add_flag("--reduce", flags->reduces, "Reduce each finding, and make a bug report of it");
  command.add_option("--budget", flags->budget_seconds, "For each reduction (default: 300)")
      ->type_name("SECONDS")
      ->check(CLI::Range(0.0, 1e7).description(""))
      ->needs("--reduce");
  command
      .add_option("--timeout", run.timeout_seconds,
                  "Limit for each stage (default: 60 to compile; to run, 2, or 10 with a GPU)")
      ->type_name("SECONDS")
      ->check(CLI::Range(0.001, 1e6).description(""));
  command
      .add_option("-j,--jobs", run.execution.jobs, "Batches at a time (default: one for each core)")
      ->check(CLI::Range(1, 256).description(""));
  command
      .add_option("--print", flags->printed, "Print the source of this program, and run nothing")
      ->type_name("N")
      ->check(whole_from(0))
      ->excludes("--out", "--count", "--time", "--reduce");
  return [flags] { return fuzz_command(*flags); };
}

}  // namespace kerndiff
