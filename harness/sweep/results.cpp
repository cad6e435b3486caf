#include "harness/sweep/results.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "harness/execute/built_code.hpp"
#include "harness/jit/diagnostics.hpp"
#include "harness/judge/second_opinion.hpp"
#include "harness/sweep/verdict.hpp"

namespace kerndiff {
namespace {

Verdict judge_subject(const SweepPlan& plan, const SweepFigures& figures, std::size_t position) {
  const SweepSubject& subject = plan.subjects[position];
  const Execution& execution = figures.executions[subject.program];
  if (execution.failure) {
    return judge_failure(plan.test_case, with_driver_log_read(*execution.failure));
  }
  const Oracle oracle(plan.sweep);
  std::vector<Output> outputs;
  for (std::size_t output = 0; output < plan.sweep.outputs.size(); ++output) {
    const auto exactly = [&](const Tuple& input, bool flushes) {
      return oracle.tell_exactly(output, input, flushes);
    };
    outputs.push_back(sum_up({plan.sweep, plan.sweep.outputs[output], plan.inputs,
                              figures.tallies[position][output], exactly}));
  }
  Verdict verdict = judge_sweep(std::move(outputs));
  verdict.approximated = execution.approximated;
  verdict.reference = Reference::exact;
  const bool is_open = verdict.status == Status::inconclusive &&
                       std::ranges::any_of(verdict.outputs, &Output::mismatches);
  return is_open ? leave_open(std::move(verdict), execution) : verdict;
}

void note_same_code(const SweepPlan& plan, const SweepSubject& subject, Result& result) {
  const SweepSubject& first = *std::ranges::find_if(plan.subjects, [&](const SweepSubject& one) {
    return !one.verdict && one.program == subject.program;
  });
  if (first.toolkit == subject.toolkit || result.verdict.outputs.empty()) {
    return;
  }
  result.same_code_as = first.cell->setting.release();
  if (std::string& reason = result.verdict.reason; result.verdict.status == Status::pass) {
    reason += fmt::format("{}the same code as {}, which ran once for both",
                          reason.empty() ? "" : "; ", result.same_code_as);
  }
}

}  // namespace

std::vector<std::vector<Result>> sweep_results(const SweepPlan& plan, const SweepFigures& figures) {
  std::vector<Verdict> verdicts;
  std::vector<std::vector<Result>> results(plan.subjects.back().toolkit + 1);
  for (const SweepSubject& subject : plan.subjects) {
    const std::size_t position = verdicts.size();
    Result& result =
        results[subject.toolkit].emplace_back(blank_result(plan.test_case, subject.cell->setting));
    if (subject.verdict) {
      result.verdict = verdicts.emplace_back(*subject.verdict);
      if (result.verdict.status == Status::skip && subject.cell->skip_reason.empty() &&
          result.verdict.skip_cause != SkipCause::same_code) {
        result.verdict.skip_cause = SkipCause::launch_prevented;
      }
      continue;
    }
    result.verdict = subject.judged_as == position ? judge_subject(plan, figures, position)
                                                   : verdicts[subject.judged_as];
    if (result.verdict.status == Status::skip) {
      result.verdict.skip_cause = SkipCause::launch_prevented;
    }
    verdicts.push_back(result.verdict);
    result.measurements = measurements_of(figures.executions[subject.program]);

    std::vector<Output>& outputs = result.verdict.outputs;
    if (subject.neighbour && !verdicts[*subject.neighbour].outputs.empty()) {
      for (std::size_t output = 0; output < outputs.size(); ++output) {
        add_drift(outputs[output], verdicts[*subject.neighbour].outputs[output],
                  plan.subjects[*subject.neighbour].cell->setting.release(),
                  figures.drifts[position][output], plan.sweep, plan.inputs);
      }
    }
    note_same_code(plan, subject, result);
  }
  return results;
}

}  // namespace kerndiff
