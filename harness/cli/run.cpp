#include <fmt/core.h>

#include "harness/cli/commands.hpp"
#include "harness/cli/execute.hpp"
#include "harness/cli/git_bisect.hpp"
#include "harness/cli/judging.hpp"
#include "harness/cli/matrix_file.hpp"
#include "harness/cli/matrix_flags.hpp"
#include "harness/cli/options.hpp"
#include "harness/run/runner.hpp"
#include "harness/run/staged_run.hpp"
#include "reports/tools/plan.hpp"

namespace kerndiff {
namespace {

void compile_only(const Matrix& matrix, const ExecutionFlags& flags) {
  const Path folder = flags.out;
  const StagingCounts counts = stage_run(matrix, executor_options(matrix, flags), folder);
  fmt::print(
      "Stored {}, of which {} gave no code. Nothing is judged until you run, here or on a "
      "copy:\n  {} finish {}\n",
      counted(counts.compiles, "compile"), counts.failed,
      printable(shell_word((folder / "bin/kerndiff").string())),
      printable(shell_word(folder.string())));
}

void dry_run(Matrix matrix, const ExecutionFlags& flags) {
  read_expectations(flags.judging);
  matrix.drivers = open_drivers(flags).drivers;
  Executor executor;
  find_toolkit_archs(executor, matrix);
  fmt::print("{}", format_plan(matrix, flags.judging.known, flags.judging.baseline,
                               Terminal::detect(STDOUT_FILENO)));
}

RunRecord run_whole(const RunFlags& flags) {
  const Matrix matrix = read_matrix(flags);
  Executor executor(executor_options(matrix, flags.execution));
  try {
    check_matrix(executor, matrix);
  } catch (const Error& error) {
    throw Untestable("{}", error.what());
  }
  return execute_matrix(executor, matrix, flags.execution, flags.execution.out);
}

int run_command(RunFlags flags) {
  apply_matrix_file(flags);
  if (flags.git_bisect) {
    return run_for_git_bisect([&] { return run_whole(flags); }, flags.symptom);
  }
  if (flags.dry_run) {
    dry_run(read_matrix(flags), flags.execution);
  } else if (flags.compile_only) {
    compile_only(read_matrix(flags), flags.execution);
  } else {
    return static_cast<int>(run_whole(flags).conclusion.exit_status);
  }
  return 0;
}

void add_matrix_flags(CLI::App& command, RunFlags& flags) {
  command.add_option("cases", flags.selectors, selector_help)->type_name("")->check(not_empty());
  add_text(command, "--matrix", "FILE", flags.matrix_file, "A matrix file, which flags override");
  add_set(command, "--toolkit", flags.toolkits, toolkit_help);
  command.add_flag("--install", flags.installs,
                   "Download the toolkits and drivers that are missing");
  add_case_flags(command, flags);
}

}  // namespace

Action declare_run(CLI::App& command) {
  const auto flags = std::make_shared<RunFlags>();
  add_matrix_flags(command, *flags);
  add_execution_flags(command, flags->execution, "a new one in kerndiff-results");
  command.get_option("--resume")->needs("--out");
  command.add_flag("--dry-run", flags->dry_run, "Print the plan, and run nothing");
  command
      .add_flag("--compile-only", flags->compile_only,
                "Stop after compiling, and make --out a folder that `finish` runs anywhere")
      ->needs("--out")
      ->excludes("--driver", "--device", "--overwrite", "--resume", "--max-inconclusive",
                 "--baseline", "--known", "--write-known", "--fail-on", "--allow-no-launch",
                 "--retries", "--keep-code", "--save-buffers", "--changed-since");
  command.add_flag("--git-bisect", flags->git_bisect, "Exit as `git bisect run` needs")
      ->excludes("--compile-only", "--dry-run");
  add_text(command, "--symptom", "REGEX", flags->symptom,
           "With --git-bisect: only a failure whose 'STATUS: REASON' matches is bad")
      ->needs("--git-bisect");
  return [flags] { return run_command(*flags); };
}

}  // namespace kerndiff
