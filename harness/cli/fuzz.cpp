#include "harness/cli/fuzz.hpp"

#include <unistd.h>

#include <limits>

#include "harness/cli/matrix_flags.hpp"
#include "harness/cli/triage_flags.hpp"
#include "harness/fuzz/batch.hpp"
#include "harness/fuzz/campaign.hpp"
#include "harness/fuzz/generator.hpp"
#include "harness/fuzz/summary.hpp"
#include "harness/results/tally.hpp"
#include "harness/support/parallel.hpp"
#include "harness/toolkit/selection.hpp"
#include "harness/triage/reduce/cvise.hpp"

namespace kerndiff {
namespace {

constexpr std::uint64_t default_count = 1000;
constexpr double seconds_between_news = 60;

/// A batch runs for a small part of one second, and each hang costs the limit several times over.
/// A GPU's driver must first compile the batch.
double default_run_seconds(const std::vector<Driver>& drivers) {
  const auto is_emulator = [](const Driver& driver) { return driver.device.is_emulator; };
  return std::ranges::all_of(drivers, is_emulator) ? 2 : 10;
}

/// Oldest release first.
std::vector<Setting> settings_of(const Matrix& matrix) {
  const std::vector<OptionSet> sets =
      matrix.option_sets.empty() ? std::vector<OptionSet>(1) : matrix.option_sets;
  const std::vector<Route> routes = matrix.routes.empty() ? std::vector{Route::ptx} : matrix.routes;
  std::vector<Setting> settings;
  for (const Toolkit& toolkit : matrix.toolkits) {
    const auto compiler = std::make_shared<const Compiler>(toolkit);
    for (const Driver& driver : matrix.drivers) {
      // One arch for each of NVVM's generations.
      const std::vector<std::string> usual =
          driver.device.is_emulator
              ? std::vector<std::string>{"sm_80", "sm_100"}
              : std::vector{driver.default_arch(compiler->archs(), Route::ptx)};
      for (const std::string& arch : matrix.archs.empty() ? usual : matrix.archs) {
        for (const Route route : routes) {
          std::ranges::transform(sets, std::back_inserter(settings), [&](const OptionSet& set) {
            return Setting{compiler, driver, {arch, route}, set.options};
          });
        }
      }
    }
  }
  return settings;
}

/// Those that have no bug report yet. One that cannot be reduced does not stop the others.
void reduce_findings(const FuzzFlags& flags, const FuzzEnvironment& environment,
                     const FuzzRecord& record) {
  for (const FaultGroup& group : record.groups) {
    const Path manifest = manifest_of(environment.folder, group);
    const Path folder = manifest.parent_path() / "reduced";
    if (!group.is_finding() || std::filesystem::exists(folder)) {
      continue;
    }
    const Setting& setting = setting_of(environment, group);
    const Toolkit& toolkit = setting.compiler->toolkit();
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

}  // namespace

int fuzz_command(const FuzzFlags& flags) {
  if (flags.printed) {
    Program program = generate_program(flags.seed, *flags.printed);
    program.is_inlined = true;
    fmt::print("{}", case_of_programs({&program, 1}, 0).source().text);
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
  FuzzOptions options{.seed = flags.seed,
                      .count = flags.count.value_or(
                          flags.seconds ? std::numeric_limits<std::int64_t>::max() : default_count),
                      .seconds = flags.seconds.value_or(std::numeric_limits<double>::infinity()),
                      .shard = matrix.shard,
                      .resumes = execution.resume,
                      .threads = execution.jobs == 0 ? usable_cores() : execution.jobs,
                      .limits = {matrix.timeout_seconds, flags.run.timeout_seconds.value_or(
                                                             default_run_seconds(matrix.drivers))}};
  std::vector<std::string> skipped;
  const FuzzEnvironment environment{runnable_settings(settings_of(matrix), options.limits, skipped),
                                    alternatives_among(selection, matrix.toolkits), execution.out};
  if (environment.settings.empty()) {
    throw Error("nothing would be checked:\n  {}", join(skipped, "\n  "));
  }

  const Terminal terminal = Terminal::detect(STDOUT_FILENO);
  double next_news = 0;
  options.advanced = [&](const FuzzRecord& record, std::size_t old_groups) {
    for (const FaultGroup& group : std::span(record.groups).subspan(old_groups)) {
      fmt::print("{}\n", format_fault_group(environment, group, terminal));
    }
    std::fflush(stdout);
    if (record.seconds >= next_news) {
      next_news = record.seconds + seconds_between_news;
      fmt::print(stderr, "{}\n", describe_progress(record));
    }
  };
  const FuzzRecord record = run_fuzz_campaign(options, environment);
  if (flags.reduces) {
    reduce_findings(flags, environment, record);
  }
  fmt::print("{}", format_fuzz_summary(record, skipped, terminal));
  return static_cast<int>(exit_status_of(record));
}

}  // namespace kerndiff
