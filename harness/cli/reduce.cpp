#include <fmt/core.h>
#include <unistd.h>

#include "harness/cli/commands.hpp"
#include "harness/cli/options.hpp"
#include "harness/cli/triage_flags.hpp"
#include "harness/support/error.hpp"
#include "harness/support/interrupt.hpp"
#include "harness/support/parallel.hpp"
#include "harness/support/text.hpp"
#include "harness/toolkit/selection.hpp"
#include "harness/triage/bug_report.hpp"
#include "harness/triage/reduce/cvise.hpp"
#include "harness/triage/reduce/reduction.hpp"
#include "reports/tools/reduction.hpp"

namespace kerndiff {
namespace {

namespace fs = std::filesystem;

constexpr const char* manifest_name = "reduced.json";

void require_empty(const Path& folder) {
  if (fs::exists(fs::symlink_status(folder)) &&
      !(fs::is_directory(folder) && fs::is_empty(folder))) {
    throw Error("--out: {} is not an empty folder; give a new one", folder.string());
  }
}

void tell(const std::string& news) {
  fmt::print(stderr, "{}\n", printable(news));
}

std::string repeat_command(const TriageFlags& flags, const Reduction& reduction) {
  const Setting& setting = reduction.reduced.setting;
  const std::string control =
      reduction.cheaper ? selector_of(reduction.cheaper->setting.toolkit) + "," : "";
  const Path manifest = Path(flags.out) / manifest_name;
  std::vector<std::string> words{"kerndiff",
                                 "run",
                                 flags.out.starts_with('-') ? "." / manifest : manifest,
                                 "--toolkit",
                                 control + selector_of(setting.toolkit),
                                 "--driver",
                                 setting.driver.name};
  if (setting.driver.ordinals[0] != 0) {
    words.insert(words.end(), {"--device", std::to_string(setting.driver.ordinals[0])});
  }
  if (flags.run.compile_mebibytes) {
    words.insert(words.end(), {"--compile-memory", std::to_string(*flags.run.compile_mebibytes)});
  }
  return command_line(words);
}

/// Blames the reduced case, and adds the report to its folder.
void report(Executor& executor, const Suspect& reduced, const Alternatives& alternatives,
            const Path& folder, unsigned threads, const Terminal& terminal) {
  const Blame blame = assign_blame(executor, reduced, alternatives);
  const BugFacts facts = gather_bug_facts(
      executor, {.folder = folder,
                 .suspect = reduced,
                 .releases = alternatives.releases.empty() ? std::vector{reduced.setting.toolkit}
                                                           : alternatives.releases,
                 .threads = threads});
  fmt::print("\n{}", format_report_summary(blame, write_bug_report(facts, blame), terminal));
}

}  // namespace

int reduce_command(const TriageFlags& flags) {
  const Path folder = flags.out;
  require_empty(folder);
  find_cvise();
  Executor executor({.threads = usable_cores()});
  const auto [suspect, alternatives] = open_triage(executor, flags);
  const ReductionOptions options{fs::weakly_canonical(fs::absolute(folder)) / manifest_name,
                                 flags.jobs == 0 ? usable_cores() : flags.jobs,
                                 flags.budget_seconds, tell, from_name<Measure>(flags.measure)};
  try {
    const Reduction reduction = reduce_case(suspect, alternatives, options);
    const Terminal terminal = Terminal::detect(STDOUT_FILENO);
    const std::string repeat = repeat_command(flags, reduction);
    fmt::print("{}", format_reduction(suspect.test_case, reduction, repeat, terminal));
    std::fflush(stdout);
    if (!options.measure) {
      report(executor, reduction.reduced, alternatives, folder, options.threads, terminal);
    }
  } catch (const Interrupted&) {
    if (fs::exists(options.manifest)) {
      tell("the smallest case so far is " + (folder / manifest_name).string());
    }
    throw;
  }
  return 0;
}

Action declare_reduce(CLI::App& command) {
  constexpr double half_an_hour = 1800;
  const auto flags = std::make_shared<TriageFlags>(TriageFlags{.budget_seconds = half_an_hour});
  add_suspect_flags(command, *flags);
  command.add_option("--out", flags->out, "A new or empty folder for the case and the report")
      ->type_name("DIR")
      ->check(not_empty())
      ->required();
  command
      .add_option("--measure", flags->measure,
                  "Keep this cost's rise from a --control release, in the place of a failure")
      ->check(one_of<Measure>());
  command.add_option("-j,--jobs", flags->jobs, "Candidates at a time (default: one for each core)")
      ->check(CLI::Range(1, 256).description(""));
  command.add_option("--budget", flags->budget_seconds, "When to stop shrinking (default: 1800)")
      ->type_name("SECONDS")
      ->check(CLI::Range(0.0, 1e7).description(""));
  return [flags] { return reduce_command(*flags); };
}

}  // namespace kerndiff
