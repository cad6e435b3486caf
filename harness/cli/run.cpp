#include <fmt/core.h>

#include "harness/cli/execute.hpp"
#include "harness/cli/git_bisect.hpp"
#include "harness/cli/judging.hpp"
#include "harness/cli/matrix_file.hpp"
#include "harness/cli/matrix_flags.hpp"
#include "harness/cli/plan_text.hpp"
#include "harness/execute/live_supplier.hpp"
#include "harness/run/staged_run.hpp"

namespace kerndiff {
namespace {

void compile_only(const Matrix& matrix, const ExecutionFlags& flags) {
  const Path folder = flags.out;
  const StagingCounts counts = stage_run(matrix, LiveSupplier(matrix), threads_for(flags), folder);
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
  find_toolkit_archs(matrix);
  fmt::print("{}", format_plan(matrix, flags.judging, Terminal::detect(STDOUT_FILENO)));
}

RunRecord run_whole(const RunFlags& flags) {
  const Matrix matrix = read_matrix(flags);
  std::optional<LiveSupplier> supplier;
  try {
    supplier.emplace(matrix);
  } catch (const Error& error) {
    throw Untestable("{}", error.what());
  }
  return execute_matrix(matrix, *supplier, flags.execution, flags.execution.out);
}

}  // namespace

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

}  // namespace kerndiff
