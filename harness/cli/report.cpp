#include <fmt/core.h>

#include "harness/cli/judging.hpp"
#include "harness/store/results_file.hpp"
#include "reports/run_text.hpp"

namespace kerndiff {

int report_command(const ReportFlags& flags) {
  const JudgingFlags& judging = flags.judging;
  StoredRun run = read_run(flags.folders.back());
  const Expectations expectations = read_expectations(judging);
  // Without any of these the run stands as it was judged.
  if (expectations.known || expectations.baseline || !judging.fail_on.empty() ||
      judging.inconclusive_limit) {
    assess(run, expectations);
  }
  fmt::print("{}", format_run(run, Terminal::detect(STDOUT_FILENO)));
  write_known(run.record, judging);
  return 0;
}

}  // namespace kerndiff
