#include <fmt/core.h>

#include <algorithm>

#include "harness/case/arch.hpp"
#include "harness/case/replay.hpp"
#include "harness/case/suite.hpp"
#include "harness/cli/execute.hpp"
#include "harness/run/live_supplier.hpp"
#include "harness/run/staged_run.hpp"
#include "harness/support/error.hpp"
#include "harness/support/text.hpp"
#include "harness/toolkit/selection.hpp"

namespace kerndiff {
namespace {

/// The items of a SET flag, each once.
std::vector<std::string> items_of(const std::vector<std::string>& values) {
  std::vector<std::string> items;
  for (const std::string& value : values) {
    for (const std::string_view item : split(value, ',')) {
      if (std::ranges::count(items, trim(item)) == 0) {
        items.emplace_back(trim(item));
      }
    }
  }
  return items;
}

Matrix read_flags(const RunFlags& flags) {
  Matrix matrix{.archs = items_of(flags.archs),
                .depth = from_name<Depth>(flags.depth).value(),
                .timeout_seconds = flags.timeout_seconds,
                .compile_mebibytes = flags.compile_mebibytes};
  for (const std::string& arch : matrix.archs) {
    if (!arch_number(arch)) {
      throw Error("--arch: '{}' is not an arch such as sm_80 or sm_90a", arch);
    }
  }
  for (const std::string& name : items_of(flags.routes)) {
    const std::optional<Route> route = from_name<Route>(name);
    if (!route) {
      throw Error("--route: '{}' is not one of ptx, cubin and lto", name);
    }
    matrix.routes.push_back(*route);
  }
  matrix.cases = select_cases(flags.selectors, built_in_suite(),
                              matrix.depth == Depth::quick ? Variants::quick : Variants::all);
  if (!flags.inputs.empty()) {
    std::ranges::for_each(matrix.cases, [&](Case& one) { replay_inputs(one, flags.inputs); });
  }
  matrix.toolkits =
      select_toolkits(join(flags.toolkits, ","), built_in_catalogue(), ToolkitCache());
  return matrix;
}

void compile_only(const Matrix& matrix, const Supplier& supplier, const ExecutionFlags& flags) {
  const Path folder = flags.out;
  const StagingCounts counts = stage_run(matrix, supplier, threads_for(flags), folder);
  fmt::print(
      "Stored {}, of which {} gave no code. Nothing is judged until you run, here or on a "
      "copy:\n  {} finish {}\n",
      counted(counts.compiles, "compile"), counts.failed,
      printable(shell_word((folder / "bin/kerndiff").string())),
      printable(shell_word(folder.string())));
}

}  // namespace

ExitStatus run_command(const RunFlags& flags) {
  const Matrix matrix = read_flags(flags);
  const LiveSupplier supplier(matrix);
  if (flags.compile_only) {
    compile_only(matrix, supplier, flags.execution);
    return ExitStatus::fine;
  }
  return execute_matrix(matrix, supplier, flags.execution, flags.execution.out);
}

}  // namespace kerndiff
