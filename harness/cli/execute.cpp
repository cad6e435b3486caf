#include "harness/cli/execute.hpp"

#include <fmt/core.h>

#include "harness/cli/judging.hpp"
#include "harness/cli/matrix_flags.hpp"
#include "harness/results/checked_code.hpp"
#include "harness/results/known_file.hpp"
#include "harness/results/results_file.hpp"
#include "harness/run/campaign.hpp"
#include "harness/run/plan_record.hpp"
#include "harness/support/parallel.hpp"
#include "reports/progress.hpp"
#include "reports/run_text.hpp"

namespace kerndiff {
namespace {

constexpr unsigned default_retries = 1;

void note(const std::string& text) {
  std::fputs((printable(text) + '\n').c_str(), stderr);
}

Campaign::Listener shown_in(Progress& progress) {
  return {[&](const Result& result) { progress.add(result); },
          [&](const SweepProgress& sweep) { progress.show(sweep); }};
}

void carry_out(Campaign& campaign, StoredRun& run, const Expectations& expectations,
               unsigned retries) {
  const Terminal terminal = Terminal::detect(STDERR_FILENO);
  const std::size_t total = run.record.results.size();
  const std::size_t missing = campaign.count_missing();
  if (missing < total) {
    note(fmt::format("Resuming: {} of {} are there", total - missing, counted(total, "result")));
  }
  {
    std::vector<std::string> drivers;
    std::ranges::transform(run.record.drivers, std::back_inserter(drivers), &DriverRecord::name);
    Progress progress(stderr, terminal, missing, join(items_of(drivers), ", "));
    campaign.run_missing(shown_in(progress));
  }
  assess(run, expectations);
  while (const std::size_t count = campaign.count_unconfirmed(retries)) {
    Progress progress(stderr, terminal, count, "a further try", Progress::Tells::flakes);
    campaign.rerun_unconfirmed(retries, shown_in(progress));
    assess(run, expectations);
  }
  while (const std::size_t count = campaign.measure_again(doubts_in(run.record, expectations))) {
    note(fmt::format("Measured {} again, for a change in time or memory",
                     counted(count, "compile")));
    assess(run, expectations);
  }
  campaign.keep_passing_code();
}

}  // namespace

unsigned threads_for(const ExecutionFlags& flags) {
  return flags.jobs != 0 ? flags.jobs : usable_cores();
}

ExecutorOptions executor_options(const Matrix& matrix, const ExecutionFlags& flags) {
  ExecutorOptions options{.threads = threads_for(flags),
                          .toolkits = matrix.toolkits,
                          .keeps_everything = true,
                          .saves_buffers = flags.save_buffers};
  if (!flags.changed_since.empty()) {
    options.is_code_unchanged = [checked = CheckedCode(read_run(flags.changed_since).record)](
                                    const Result& result) { return checked.has(result); };
  }
  return options;
}

RunRecord execute_matrix(Executor& executor, Matrix matrix, const ExecutionFlags& flags,
                         const Path& out, const std::vector<ToolkitRecord>* staged) {
  const Expectations expectations = read_expectations(flags.judging);
  DriverSelection selection = open_drivers(flags);
  matrix.drivers = std::move(selection.drivers);
  find_toolkit_archs(executor, matrix);
  const Start start = flags.resume      ? Start::resume
                      : flags.overwrite ? Start::overwrite
                                        : Start::fresh;
  const OutputFolder folder(out.empty() ? OutputFolder::fresh_path() : out, start);
  if (!folder.moved_aside().empty()) {
    note(
        fmt::format("An unfinished run was in the way. It is now in {}, where --resume takes it up",
                    folder.moved_aside().string()));
  }

  StoredRun run{
      folder.path(),
      start_record(matrix, staged != nullptr ? *staged : record_toolkits(executor, matrix))};
  for (DriverRecord& driver : run.record.drivers) {
    driver.is_fallback = driver.is_fallback || selection.gpu_problem.has_value();
  }
  Journal journal(folder, run.record, matrix.cases, flags.resume);
  try {
    Campaign campaign(matrix, results_from(executor, matrix), folder, journal, run.record.results,
                      {threads_for(flags), flags.keep_code, read_known(built_in_known_failures())});
    carry_out(campaign, run, expectations, flags.retries.value_or(default_retries));
    folder.publish(run.record);
  } catch (...) {
    note(fmt::format("What is done is kept. To go on, repeat the command with --out {} --resume",
                     shell_word(folder.path().string())));
    throw;
  }
  const std::string why = selection.fallback_reason();
  fmt::print("{}", format_run(run, Terminal::detect(STDOUT_FILENO),
                              why.empty() ? "" : "no GPU is used, as " + why));
  write_known(run.record, flags.judging);
  return std::move(run.record);
}

}  // namespace kerndiff
