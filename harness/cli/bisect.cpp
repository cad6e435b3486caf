#include "harness/cli/bisect.hpp"

#include "harness/cli/execute.hpp"
#include "harness/cli/matrix_flags.hpp"
#include "harness/results/results_file.hpp"
#include "harness/results/tally.hpp"
#include "harness/support/text.hpp"
#include "harness/triage/bisect/bisect_text.hpp"

namespace kerndiff {
namespace {

/// One for each case and target that the flags leave.
std::vector<Matrix> rows_of(Matrix matrix, const Driver& driver) {
  // Later than any release, so that no row is lost for being too new.
  matrix.toolkits = {{.version = {{std::numeric_limits<int>::max()}}}};
  matrix.drivers = {driver};
  const std::vector<Job> jobs = plan_jobs(matrix);
  std::vector<Matrix> rows;
  for (const Job& job : jobs) {
    if (job.skip_reason.empty()) {
      rows.push_back(row_of(matrix, matrix.cases[job.test_case], job.target));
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

}  // namespace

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
  const BisectSettings settings{flags.all, execution.retries.value_or(BisectSettings{}.retries)};

  Answers answers;
  for (const Matrix& row : rows_of(matrix, candidates.first_driver())) {
    const BisectedRow found =
        bisect_row(row, candidates, settings, threads_for(execution), [&](const std::string& name) {
          status.show(fmt::format("Trying {} on {}", row.cases[0].name, name));
        });
    status.show("");
    if (!flags.json) {
      fmt::print("{}{}", answers.tried.empty() ? "" : "\n",
                 format_bisection(found, Terminal::detect(STDOUT_FILENO), flags.diff_lines));
      std::fflush(stdout);
    } else if (!found.bisection.is_decided()) {
      status.keep("kerndiff: " + describe_undecided(found));
    }
    answers.add(found);
  }
  if (flags.json) {
    fmt::print("{}", changes_to_json(answers.changes, answers.tried));
  }
  return static_cast<int>(answers.exit_status());
}

}  // namespace kerndiff
