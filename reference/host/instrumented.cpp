#include "reference/host/instrumented.hpp"

#include <fmt/core.h>

#include "harness/support/process.hpp"
#include "harness/support/text.hpp"
#include "harness/support/wire.hpp"
#include "reference/host/observe.hpp"
#include "reference/host/sanitizer_report.hpp"

namespace kerndiff {

InstrumentedRun run_instrumented(const Case& test_case, std::span<const Buffer> inputs,
                                 const HostSettings& settings, Instrument instrument,
                                 bool names_lines) {
  const std::optional<Path> program = worker_for(settings, instrument);
  if (!program) {
    return {.obstacle =
                "the compiler lacks the sanitizers' libraries; for clang, Debian has them "
                "in libclang-rt-VERSION-dev"};
  }
  const HostBuild build = build_for_host(test_case, settings, FloatFolding::allowed, instrument);
  if (!build.failure.empty()) {
    return {.obstacle = build.failure};
  }
  HostJob job = job_of(test_case, inputs, settings.symbols, build.library);
  job.seeks_races = instrument == Instrument::accesses;
  job.freedoms.order = job.seeks_races ? ThreadOrder::backward : ThreadOrder::forward;

  // The user's own options could send the reports elsewhere, so each variable is replaced.
  const std::string options = fmt::format(
      "symbolize={}:allow_addr2line=1:color=never:handle_segv=0:handle_sigbus=0:handle_sigfpe=0",
      names_lines ? 1 : 0);
  Child worker(Command{{*program},
                       {"ASAN_OPTIONS=detect_leaks=0:allocator_may_return_null=1:" + options,
                        "MSAN_OPTIONS=allocator_may_return_null=1:" + options,
                        "UBSAN_OPTIONS=" + options, "DEBUGINFOD_URLS="}});
  // After an assert this is the first thread's word. AddressSanitizer cannot follow the others.
  Outcome outcome = worker.call(to_wire(job), settings.limits);

  InstrumentedRun run{first_objection(outcome.err, installed_path("share/kerndiff/shim").string())};
  if (outcome.reply) {
    run.result = from_wire<HostResult>(std::move(*outcome.reply));
  }
  if (run.objection.empty()) {
    const std::string_view said = split(trim(outcome.err), '\n').front();
    run.objection = run.result.race;
    run.obstacle = outcome.reply
                       ? run.result.problem.value_or(ReferenceProblem{}).detail
                       : fmt::format("the build {}{}{}", describe(outcome.ending),
                                     said.empty() ? "" : ": ", printable(shortened(said, 200)));
  }
  return run;
}

}  // namespace kerndiff
