#include <fmt/core.h>

#include <algorithm>

#include "harness/case/arch.hpp"
#include "harness/case/suite.hpp"
#include "harness/cli/commands.hpp"
#include "harness/run/results_file.hpp"
#include "harness/run/runner.hpp"
#include "harness/support/error.hpp"
#include "harness/support/parallel.hpp"
#include "harness/support/text.hpp"
#include "harness/toolkit/selection.hpp"
#include "reports/failures.hpp"
#include "reports/progress.hpp"
#include "reports/summary.hpp"
#include "reports/toolkit_matrix.hpp"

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
  matrix.cases = select_cases(flags.selectors, built_in_suite());
  matrix.toolkits =
      select_toolkits(join(flags.toolkits, ","), built_in_catalogue(), ToolkitCache());
  return matrix;
}

std::string format_heading(const Matrix& matrix, const std::string& fallback_reason,
                           const Terminal& terminal) {
  std::vector<std::string> versions;
  for (const Toolkit& toolkit : matrix.toolkits) {
    versions.push_back(toolkit.version.text());
  }
  std::vector<std::vector<Cell>> rows{
      {{"Cases", Colour::faint}, {std::to_string(matrix.cases.size())}},
      {{"Toolkits", Colour::faint}, {join(versions, ", ")}}};
  for (const Driver& driver : matrix.drivers) {
    std::string about = driver.device.is_emulator
                            ? "PTX runs on the CPU"
                            : fmt::format("{}, {}, CUDA {}", driver.device.name,
                                          driver.default_arch(), driver.device.cuda_release());
    about += fallback_reason.empty() ? "" : "; no GPU is used, as " + fallback_reason;
    rows.push_back({{"Driver", Colour::faint}, {driver.name + ": " + about}});
  }
  return format_table(rows, terminal, "");
}

ToolkitRecord record_of(const Compiler& compiler) {
  const Toolkit& toolkit = compiler.toolkit();
  return {toolkit.version.text(),
          std::string(name_of(toolkit.origin)),
          compiler.loaded_files(),
          {toolkit.include_folders.begin(), toolkit.include_folders.end()}};
}

}  // namespace

ExitStatus run_command(const RunFlags& flags) {
  Matrix matrix = read_flags(flags);
  DriverSelection selection = select_drivers(join(flags.drivers, ","));
  matrix.drivers = std::move(selection.drivers);
  const Runner runner(matrix);
  const OutputFolder folder(flags.out.empty() ? OutputFolder::fresh_path() : Path(flags.out),
                            flags.overwrite);

  const Terminal terminal = Terminal::detect(STDOUT_FILENO);
  fmt::print("{}", format_heading(matrix, selection.fallback_reason, terminal));
  std::fflush(stdout);

  RunRecord record{.drivers = matrix.drivers};
  std::ranges::transform(runner.compilers(), std::back_inserter(record.toolkits), record_of);
  {
    Progress progress(stderr, Terminal::detect(STDERR_FILENO), runner.result_count());
    record.results = runner.run(flags.jobs != 0 ? flags.jobs : usable_cores(), folder,
                                [&](const Result& result) { progress.add(result); });
  }
  record.changes = changes_within(record.results);
  folder.publish(to_json(record));

  const Tally tally(record.results);
  const Conclusion conclusion = conclude(tally, flags.inconclusive_limit);
  fmt::print("\n{}{}{}", format_toolkit_matrix(record.results, terminal),
             format_failures(record.results, folder.path(), terminal),
             format_summary(tally, conclusion, folder.results_path(), terminal));
  return conclusion.exit_status;
}

}  // namespace kerndiff
