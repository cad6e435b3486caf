#include "harness/cli/execute.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "harness/run/results_file.hpp"
#include "harness/run/runner.hpp"
#include "harness/support/parallel.hpp"
#include "harness/support/text.hpp"
#include "reports/accuracy.hpp"
#include "reports/changes.hpp"
#include "reports/failures.hpp"
#include "reports/progress.hpp"
#include "reports/summary.hpp"
#include "reports/toolkit_matrix.hpp"

namespace kerndiff {
namespace {

std::string format_setup(const Matrix& matrix, const std::string& fallback_reason,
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

}  // namespace

unsigned threads_for(const ExecutionFlags& flags) {
  return flags.jobs != 0 ? flags.jobs : usable_cores();
}

ExitStatus execute_matrix(Matrix matrix, const Supplier& supplier, const ExecutionFlags& flags,
                          const Path& out) {
  DriverSelection selection = select_drivers(join(flags.drivers, ","));
  matrix.drivers = std::move(selection.drivers);
  const OutputFolder folder(out.empty() ? OutputFolder::fresh_path() : out, flags.overwrite);

  std::vector<std::string> drivers;
  std::ranges::transform(matrix.drivers, std::back_inserter(drivers), &Driver::name);
  RunRecord record{supplier.toolkits(), matrix.drivers};
  {
    Progress progress(stderr, Terminal::detect(STDERR_FILENO), count_results(matrix),
                      join(drivers, ", "));
    record.results = run_matrix(matrix, supplier, threads_for(flags), folder,
                                {[&](const Result& result) { progress.add(result); },
                                 [&](const SweepProgress& sweep) { progress.show(sweep); }});
  }
  record.changes = changes_within(record.results);
  record.deciders = find_deciders(record.results);
  folder.publish(to_json(record));

  const Tally tally(record.results);
  const Conclusion conclusion = conclude(tally, flags.inconclusive_limit);
  const Terminal terminal = Terminal::detect(STDOUT_FILENO);
  // Nothing comes before the cause of a failure.
  for (const std::string& part :
       {format_failures(record.results, folder.path(), terminal),
        format_telling_passes(record.results, folder.path(), terminal),
        format_deciders(record.deciders, record.results, terminal),
        format_changed_messages(record.changes, terminal),
        format_accuracy(record.results, terminal), format_toolkit_matrix(record.results, terminal),
        format_drift(record.results, terminal),
        format_setup(matrix, selection.fallback_reason, terminal),
        format_summary(tally, conclusion, folder.results_path(), terminal)}) {
    fmt::print("{}", part);
  }
  return conclusion.exit_status;
}

}  // namespace kerndiff
