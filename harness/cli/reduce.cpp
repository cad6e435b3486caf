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
#include "harness/triage/blame/blame_text.hpp"
#include "harness/triage/bug_report.hpp"
#include "harness/triage/reduce/cvise.hpp"
#include "harness/triage/reduce/reduction.hpp"

namespace kerndiff {
namespace {

namespace fs = std::filesystem;

using Rows = std::vector<std::vector<Cell>>;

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

std::string describe_candidates(const Reduction& reduction) {
  std::vector<std::string> parts;
  for (const auto& [result, tally] : reduction.candidates) {
    parts.push_back(fmt::format("{} {} ({:.1f} s)", tally.count, name_of(result), tally.seconds));
  }
  return parts.empty() ? "none" : join(parts, ", ");
}

std::string repeat_command(const TriageFlags& flags, const Setting& setting) {
  const Path manifest = Path(flags.out) / manifest_name;
  std::vector<std::string> words{"kerndiff",
                                 "run",
                                 flags.out.starts_with('-') ? "." / manifest : manifest,
                                 "--toolkit",
                                 selector_of(setting.toolkit),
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

void print_reduction(const TriageFlags& flags, const Suspect& original, const Reduction& reduction,
                     const Terminal& terminal) {
  const Suspect& reduced = reduction.reduced;
  Rows rows{{{"on"}, {describe_setting(reduced.setting)}},
            {{"result"},
             {fmt::format("{}: {}", name_of(reduced.verdict.status), reduced.verdict.reason)}},
            {{"control"}, {reduction.control.empty() ? "none" : reduction.control}},
            {{"candidates"}, {describe_candidates(reduction)}}};
  if (reduction.is_out_of_time) {
    rows.push_back({{"note", Colour::yellow},
                    {"the budget ran out; to go on, reduce this case into another folder"}});
  }
  for (const std::string& note : reduction.notes) {
    rows.push_back({{"note", Colour::yellow}, {note}});
  }
  rows.push_back({{"repeat"}, {repeat_command(flags, reduced.setting)}});
  fmt::print("{}\n{}",
             terminal.paint(fmt::format("{}: reduced from {} to {}", original.test_case.name,
                                        counted(count_lines(original.test_case), "line"),
                                        count_lines(reduced.test_case)),
                            Colour::bold),
             format_table(rows, terminal));
  std::fflush(stdout);
}

/// Blames the reduced case, and adds the report to its folder.
Rows report(Executor& executor, const Suspect& reduced, const Alternatives& alternatives,
            const Path& folder, unsigned threads) {
  const Blame blame = assign_blame(executor, reduced, alternatives);
  const BugReport written = write_bug_report(
      executor, {.folder = folder,
                 .suspect = reduced,
                 .releases = alternatives.releases.empty() ? std::vector{reduced.setting.toolkit}
                                                           : alternatives.releases,
                 .blame = blame_lines(blame),
                 .workarounds = workaround_lines(blame),
                 .threads = threads});
  return {{{"blame"}, {describe_blame(blame)}},
          {{"affected"}, {written.affected}},
          {{"report"}, {(folder / written.files.at(0).filename()).string()}}};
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
                                 flags.budget_seconds, tell};
  try {
    const Reduction reduction = reduce_case(suspect, alternatives, options);
    const Terminal terminal = Terminal::detect(STDOUT_FILENO);
    print_reduction(flags, suspect, reduction, terminal);
    fmt::print("\n{}", format_table(report(executor, reduction.reduced, alternatives, folder,
                                           options.threads),
                                    terminal));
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
  command.add_option("-j,--jobs", flags->jobs, "Candidates at a time (default: one for each core)")
      ->check(CLI::Range(1, 256).description(""));
  command.add_option("--budget", flags->budget_seconds, "When to stop shrinking (default: 1800)")
      ->type_name("SECONDS")
      ->check(CLI::Range(0.0, 1e7).description(""));
  return [flags] { return reduce_command(*flags); };
}

}  // namespace kerndiff
