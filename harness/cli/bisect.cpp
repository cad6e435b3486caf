#include "reports/tools/bisect.hpp"
#include "harness/cli/commands.hpp"
#include "harness/cli/execute.hpp"
#include "harness/cli/matrix_flags.hpp"
#include "harness/cli/options.hpp"
#include "harness/results/results_file.hpp"
#include "harness/results/tally.hpp"
#include "harness/support/text.hpp"

namespace kerndiff {
namespace {

struct BisectFlags {
  /// Those that choose and run a case.
  RunFlags run;
  bool all = false;
  bool json = false;
  bool no_install = false;
  std::size_t diff_lines = 80;
  std::string measure;
};

/// One for each case and target that the flags leave.
std::vector<BisectRow> rows_of(Matrix matrix, const Driver& driver) {
  // Later than any release, so that no row is lost for being too new.
  matrix.toolkits = {{.version = {{std::numeric_limits<int>::max()}}}};
  matrix.drivers = {driver};
  const std::vector<Job> jobs = plan_jobs(matrix);
  std::vector<BisectRow> rows;
  for (const Job& job : jobs) {
    if (job.skip_reason.empty()) {
      rows.push_back({matrix.cases[job.test_case], setting_of(matrix, job, 0)});
    }
  }
  if (rows.empty()) {
    throw Error("{} cannot be bisected: {}", matrix.cases.at(0).name, jobs.at(0).skip_reason);
  }
  return rows;
}

/// A line on a terminal that the next one replaces.
class StatusLine {
 public:
  ~StatusLine() { show(""); }

  void show(std::string_view text) const {
    if (terminal_.interactive) {
      const std::string line = "\r\x1b[K" + shortened(printable(text), terminal_.width - 1);
      std::fputs(line.c_str(), stderr);
    }
  }

  void keep(std::string_view text) const {
    show("");
    fmt::print(stderr, "{}\n", printable(text));
  }

 private:
  Terminal terminal_ = Terminal::detect(STDERR_FILENO);
};

/// What all the rows come to.
struct Answers {
  std::vector<Change> changes;
  std::vector<Result> tried;
  bool is_any_decided = false;
  bool is_any_broken = false;

  void add(const BisectedRow& row) {
    std::ranges::transform(row.evidence, std::back_inserter(changes), &Evidence::change);
    const bool is_decided = row.bisection.is_decided();
    is_any_decided = is_any_decided || is_decided;
    for (const auto& [index, step] : row.bisection.steps) {
      tried.push_back(step.result);
      is_any_broken = is_any_broken || (!is_decided && step.result.verdict.status == Status::error);
    }
  }

  ExitStatus exit_status() const {
    if (!is_any_decided || is_any_broken) {
      return ExitStatus::broken;
    }
    return std::ranges::any_of(changes, &Change::is_worse) ? ExitStatus::unexpected
                                                           : ExitStatus::fine;
  }
};

int bisect_command(const BisectFlags& flags) {
  const ExecutionFlags& execution = flags.run.execution;
  const Matrix matrix = read_matrix_without_toolkits(flags.run);
  if (!flags.no_install) {
    install_reference_toolkits(matrix);
  }
  const StatusLine status;
  Candidates candidates(
      {.toolkits = items_of(flags.run.toolkits),
       .drivers = items_of(execution.drivers),
       .device = join(execution.devices, ","),
       .installs = !flags.no_install,
       .on_download = [&](const std::string& version) { status.keep(version + ": downloading"); }});
  const BisectSettings settings{flags.all, execution.retries.value_or(BisectSettings{}.retries),
                                from_name<Measure>(flags.measure)};

  Answers answers;
  bool has_printed = false;
  const auto print = [&](const std::string& text) {
    fmt::print("{}{}", std::exchange(has_printed, true) ? "\n" : "", text);
    std::fflush(stdout);
  };
  // These wait, so that a change is in the first line.
  std::vector<std::string> without_changes;
  Executor executor({.threads = threads_for(execution)});
  for (const BisectRow& row : rows_of(matrix, candidates.first_driver())) {
    const BisectedRow found =
        bisect_row(executor, row, candidates, settings, [&](const std::string& name) {
          status.show(fmt::format("Trying {} on {}", row.test_case.name, name));
        });
    status.show("");
    if (!flags.json) {
      std::string text = format_bisection(found, Terminal::detect(STDOUT_FILENO), flags.diff_lines);
      if (found.evidence.empty()) {
        without_changes.push_back(std::move(text));
      } else {
        print(text);
      }
    } else if (!found.bisection.is_decided()) {
      status.keep("kerndiff: " + describe_undecided(found));
    }
    answers.add(found);
  }
  std::ranges::for_each(without_changes, print);
  if (flags.json) {
    fmt::print("{}", changes_to_json(answers.changes, answers.tried));
  }
  return static_cast<int>(answers.exit_status());
}

}  // namespace

Action declare_bisect(CLI::App& command) {
  const auto flags = std::make_shared<BisectFlags>();
  RunFlags& run = flags->run;
  command.add_option("CASE", run.selectors, "A manifest, or a name in the built-in suite")
      ->type_name("")
      ->required()
      ->check(not_empty());
  add_set(command, "--toolkit", run.toolkits, toolkit_help);
  add_set(command, "--driver", run.execution.drivers,
          "One driver; or a range or several, oldest first, to bisect those with one toolkit");
  command.add_option("--measure", flags->measure, "Find where this cost changes")
      ->check(one_of<Measure>());
  command.add_flag("--all", flags->all, "Try every one, and list every change");
  command.add_flag("--json", flags->json, "Print the changes as JSON");
  command.add_flag("--no-install", flags->no_install, "Step over releases that are not installed");
  command
      .add_option("--retries", run.execution.retries,
                  "How often each step is run again, to find flakes (default: 1)")
      ->check(CLI::Range(0, 100).description(""));
  command
      .add_option("--diff-lines", flags->diff_lines,
                  "How much of each PTX diff to show; 0 is all (default: 80)")
      ->check(CLI::Range(0, 1 << 30).description(""));
  add_case_flags(command, run);
  command.add_option("--device", run.execution.devices, "The GPU, by number (default: 0)")
      ->expected(1)
      ->allow_extra_args(false)
      ->type_name("N")
      ->check(CLI::Range(0, 999999).description(""));
  command.add_option("-j,--jobs", run.execution.jobs, "Threads for a sweep (default: all cores)")
      ->check(CLI::Range(1, 4096).description(""));
  return [flags] { return bisect_command(*flags); };
}

}  // namespace kerndiff
