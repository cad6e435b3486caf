#include <fmt/core.h>

#include "harness/cli/commands.hpp"
#include "harness/cli/judging.hpp"
#include "harness/cli/options.hpp"
#include "harness/results/results_file.hpp"
#include "reports/run_text.hpp"

namespace kerndiff {
namespace {

struct CompareFlags {
  std::string newer;
  bool json = false;
  /// Its baseline is the older run.
  JudgingFlags judging;
};

int compare_command(const CompareFlags& flags) {
  const Expectations expectations = read_expectations(flags.judging);
  StoredRun run = read_run(flags.newer);
  assess(run, expectations);
  RunRecord& record = run.record;
  std::erase_if(record.changes, [](const Change& change) { return !change.is_against_baseline; });
  // The newer run's own troubles count only where they are changes.
  if (record.conclusion.exit_status == ExitStatus::broken) {
    const std::string worse = describe_worse(record.changes);
    const bool is_empty = record.results.empty() && record.changes.empty();
    record.conclusion = is_empty        ? Conclusion{ExitStatus::broken, "nothing was compared"}
                        : worse.empty() ? Conclusion{ExitStatus::fine, "nothing got worse"}
                                        : Conclusion{ExitStatus::unexpected, worse};
  }
  fmt::print("{}", flags.json ? changes_to_json(record.changes)
                              : format_comparison(run, Terminal::detect(STDOUT_FILENO)));
  return static_cast<int>(record.conclusion.exit_status);
}

}  // namespace

Action declare_compare(CLI::App& command) {
  const auto flags = std::make_shared<CompareFlags>();
  add_text(command, "OLD_DIR", "", flags->judging.baseline, "The older run")->required();
  add_text(command, "NEW_DIR", "", flags->newer, "The newer run")->required();
  command.add_flag("--json", flags->json, "Print the changes as JSON");
  add_known_flags(command, flags->judging);
  return [flags] { return compare_command(*flags); };
}

}  // namespace kerndiff
