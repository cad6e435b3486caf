#include "harness/run/trial_run.hpp"

#include <algorithm>

#include "harness/judge/second_opinion.hpp"

namespace kerndiff {
namespace {

constexpr Emulation watchful{.finds_hazards = true};

bool passes(const Trial& trial, const Execution& execution) {
  return judge_execution(trial, execution).status == Status::pass;
}

/// Improves `best` with the other legal runs of one build, until it passes.
bool passes_some_legal_way(const Trial& trial, const Execute& execute, Build build,
                           const Execution& plain, Execution& best) {
  return std::ranges::any_of(other_legal_runs(plain), [&](const Emulation& emulation) {
    adopt_right_elements(trial, best, execute(build, emulation).value());
    return passes(trial, best);
  });
}

/// A failure stands only if nothing legal explains it.
Verdict reconsider(const Trial& trial, const Execute& execute, const Execution& execution,
                   const UncontractedReference& uncontracted_reference, Verdict verdict) {
  if (verdict.status != Status::fail) {
    return verdict;
  }
  const std::optional<Execution> uncontracted = may_be_contraction(trial, execution, verdict)
                                                    ? execute(Build::uncontracted, {})
                                                    : std::nullopt;
  const Expectation* unfused =
      uncontracted && uncontracted_reference ? uncontracted_reference() : &trial.expectation;
  if (uncontracted && unfused != nullptr &&
      passes({trial.test_case, trial.inputs, *unfused}, *uncontracted)) {
    return excuse_contraction(std::move(verdict));
  }
  Execution best = execution;
  if (passes_some_legal_way(trial, execute, Build::own, execution, best)) {
    return leave_open(std::move(verdict), execution);
  }
  if (uncontracted && uncontracted->approximated) {
    adopt_right_elements(trial, best, *uncontracted);
    if (passes_some_legal_way(trial, execute, Build::uncontracted, *uncontracted, best)) {
      return leave_open(std::move(verdict), *uncontracted);
    }
  }
  return verdict;
}

/// Threads that run in step are mostly right without their barriers. So where only the optimised
/// code has a hazard, they run one at a time, unless the debug build feels that order too.
std::optional<Verdict> fail_out_of_step(const Trial& trial, const Execute& execute,
                                        const Execution& execution, const Execution& unoptimised,
                                        const UncontractedReference& uncontracted_reference) {
  for (const auto order : {Emulation::Order::upward, Emulation::Order::downward}) {
    const Execute in_order = [&](Build build, Emulation emulation) {
      emulation.order = order;
      return execute(build, emulation);
    };
    const Execution own = in_order(Build::own, {}).value();
    Verdict verdict =
        reconsider(trial, in_order, own, uncontracted_reference, judge_execution(trial, own));
    if (verdict.status != Status::fail) {
      continue;
    }
    const Execution control = in_order(Build::debug, {}).value();
    if (passes(trial, control) ||
        (!control.failure && control.buffers == unoptimised.buffers &&
         control.printout.byte_digest == unoptimised.printout.byte_digest)) {
      return blame_order(std::move(verdict), execution, order);
    }
  }
  return std::nullopt;
}

/// An operation with an open result excuses a mismatch only if the source has it too.
Verdict judge_own_build(const Trial& trial, const Execute& execute, Execution& execution) {
  Verdict verdict = judge_execution(trial, execution);
  if (verdict.status != Status::inconclusive || execution.failure ||
      execution.unspecified.empty()) {
    return verdict;
  }
  const std::optional<Execution> unoptimised = execute(Build::debug, {});
  if (!unoptimised || unoptimised->failure || !unoptimised->unspecified.empty()) {
    return verdict;
  }
  const std::string operation = std::exchange(execution.unspecified, "");
  Verdict stricter = judge_execution(trial, execution);
  stricter.reason += "; only the optimised code has this: " + operation;
  return stricter;
}

/// The emulator names a fault's source line if the code has lines, which the case's own lacks.
void add_source_line(const Execute& execute, Failure& failure) {
  const std::optional<Execution> with_lines = execute(Build::with_lines, {});
  if (with_lines && with_lines->failure && with_lines->failure->code == failure.code) {
    failure.message = with_lines->failure->message;
  }
}

bool is_silent_fault(const std::optional<Failure>& failure) {
  return failure && failure->kind == Failure::Kind::reported && failure->stage == Stage::execute &&
         failure->error_class != ErrorClass::assertion;
}

}  // namespace

Verdict run_trial(const Trial& trial, const Execute& execute, bool is_emulator,
                  const UncontractedReference& uncontracted_reference) {
  Execution execution = execute(Build::own, watchful).value();
  if (is_emulator && is_silent_fault(execution.failure) && !passes(trial, execution)) {
    add_source_line(execute, *execution.failure);
  }
  Verdict verdict = judge_own_build(trial, execute, execution);
  std::optional<Execution> unoptimised;
  if (!execution.hazard.empty() && !trial.test_case.expect) {
    unoptimised = execute(Build::debug, watchful);
    verdict = judge_hazard(std::move(verdict), execution, unoptimised);
  }
  verdict = reconsider(trial, execute, execution, uncontracted_reference, std::move(verdict));
  if (unoptimised && verdict.status == Status::pass) {
    return fail_out_of_step(trial, execute, execution, *unoptimised, uncontracted_reference)
        .value_or(verdict);
  }
  return verdict;
}

std::vector<Build> deciding_builds(const Case& test_case, const Compilation& own) {
  const auto has = [&](std::string_view text) { return own.ptx.find(text) != std::string::npos; };
  std::vector<Build> builds;
  if (std::ranges::any_of(test_case.arguments, feels_contraction) || has("vprintf")) {
    builds.push_back(Build::uncontracted);
  }
  constexpr std::array open_to_doubt{".shared", "bar.",  "barrier.", "shfl.",
                                     "div.s",   "div.u", "rem."};
  if (std::ranges::any_of(open_to_doubt, has)) {
    builds.push_back(Build::debug);
  }
  return builds;
}

}  // namespace kerndiff
