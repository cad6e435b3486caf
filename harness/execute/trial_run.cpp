#include "harness/execute/trial_run.hpp"

#include <algorithm>

#include "harness/execute/rounding_excuse.hpp"
#include "harness/jit/perturbation.hpp"
#include "harness/judge/second_opinion.hpp"
#include "harness/ptx/statements.hpp"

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
    adopt_right_elements(trial, best, execute({build}, emulation).value());
    return passes(trial, best);
  });
}

/// A failure stands only if nothing legal explains it.
Verdict reconsider(const Trial& trial, const Execute& execute, const Execution& execution,
                   const TrialContext& context, Verdict verdict) {
  if (verdict.status != Status::fail) {
    return verdict;
  }
  RoundingInquiry rounding{trial, execute, execution, context};
  verdict = rounding.reconsider(std::move(verdict));
  if (verdict.status != Status::fail) {
    return verdict;
  }
  const std::optional<Execution>& uncontracted = rounding.uncontracted;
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

Execute ordered(const Execute& execute, Emulation::Order order) {
  return [&execute, order](const CodeVariant& variant, Emulation emulation) {
    emulation.order = order;
    return execute(variant, emulation);
  };
}

/// Threads that run in step are mostly right without their barriers. So where only the optimised
/// code has a hazard, they run one at a time, unless the debug build feels that order too.
std::optional<Verdict> fail_out_of_step(const Trial& trial, const Execute& execute,
                                        const Execution& execution, const Execution& unoptimised,
                                        const TrialContext& context) {
  for (const auto order : {Emulation::Order::upward, Emulation::Order::downward}) {
    const Execute in_order = ordered(execute, order);
    const Execution own = in_order({Build::own}, {}).value();
    Verdict verdict = reconsider(trial, in_order, own, context, judge_execution(trial, own));
    if (verdict.status != Status::fail) {
      continue;
    }
    const Execution control = in_order({Build::debug}, watchful).value();
    if (!control.hazard.empty()) {
      return judge_hazard(std::move(verdict), execution, control);
    }
    if (passes(trial, control) ||
        (!control.failure && control.buffers == unoptimised.buffers &&
         control.printout.byte_digest == unoptimised.printout.byte_digest)) {
      return blame_order(std::move(verdict), execution, order);
    }
  }
  return std::nullopt;
}

/// A toolkit may lose a barrier from both builds. That is told from a race in the source by the
/// barriers that they lack, also in the host build's own order, where a race would lead both alike.
std::optional<Verdict> fail_for_lost_barriers(const Trial& trial, const Execute& execute,
                                              const Execution& unoptimised,
                                              const TrialContext& context) {
  using enum Emulation::Order;
  if (unoptimised.hazard.empty() || !lacks_barriers(unoptimised, trial.expectation) ||
      !lacks_barriers(execute({Build::debug}, {.order = upward}).value(), trial.expectation)) {
    return std::nullopt;
  }
  for (const auto order : {together, upward, downward}) {
    const Execute in_order = ordered(execute, order);
    const Execution own = in_order({Build::own}, {}).value();
    Verdict verdict = reconsider(trial, in_order, own, context, judge_execution(trial, own));
    if (verdict.status == Status::fail) {
      return blame_lost_barriers(std::move(verdict), unoptimised, trial.expectation);
    }
  }
  return std::nullopt;
}

/// A toolkit's header may lose a write to shared memory from both builds. If the source lacked it,
/// they would agree with the host build wherever that memory starts alike.
std::optional<Verdict> fail_for_lost_writes(const Trial& trial, const Execute& execute,
                                            const Execution& unoptimised,
                                            const TrialContext& context) {
  const Execute zeroed = [&execute](const CodeVariant& variant, Emulation emulation) {
    emulation.zeroes_shared = true;
    return execute(variant, emulation);
  };
  if (unoptimised.hazard.empty() || !context.is_against_host ||
      !lacks_writes(trial, zeroed({Build::debug}, watchful).value())) {
    return std::nullopt;
  }
  const Execution own = zeroed({Build::own}, {}).value();
  const Verdict verdict = judge_undefined(
      reconsider(trial, zeroed, own, context, judge_execution(trial, own)), trial.expectation);
  return verdict.status == Status::fail ? std::optional(blame_lost_writes(verdict, unoptimised))
                                        : std::nullopt;
}

/// The launch, with the expected value in each element that depends on an unspecified result.
/// Nothing if the way in which the kernel ends depends on one.
std::optional<Execution> without_unspecified(const Trial& trial, const Execute& execute,
                                             const Execution& execution) {
  constexpr int other_choices = 3;
  Execution rest = execution;
  rest.unspecified.clear();
  for (int choice = 1; choice <= other_choices; ++choice) {
    const Execution other = execute({Build::own}, {.open = choice}).value();
    if (other.failure) {
      return std::nullopt;
    }
    forgive_unspecified(trial, execution, other, rest);
  }
  return rest;
}

/// An operation with an open result excuses only the elements that depend on it, and only if the
/// source has it too. `execution` then becomes what is left to judge.
Verdict judge_unspecified(const Trial& trial, const Execute& execute, Execution& execution,
                          const Verdict& verdict) {
  const std::optional<Execution> unoptimised = execute({Build::debug}, {});
  if (!unoptimised || unoptimised->failure || !unoptimised->unspecified.empty()) {
    std::optional<Execution> rest = without_unspecified(trial, execute, execution);
    Verdict of_rest = rest ? judge_execution(trial, *rest) : verdict;
    if (of_rest.status != Status::fail) {
      return verdict;
    }
    execution = std::move(*rest);
    return of_rest;
  }
  const std::string operation = std::exchange(execution.unspecified, "");
  Verdict stricter = judge_execution(trial, execution);
  stricter.reason += "; only the optimised code has this: " + operation;
  return stricter;
}

/// The emulator names a device fault's source line only if the code has line tables.
void add_source_line(const Execute& execute, Failure& failure) {
  const std::optional<Execution> with_lines = execute({Build::with_lines}, {});
  if (with_lines && with_lines->failure && with_lines->failure->code == failure.code) {
    failure.message = with_lines->failure->message;
  }
}

bool is_silent_fault(const std::optional<Failure>& failure) {
  return failure && failure->kind == Failure::Kind::reported && failure->stage == Stage::execute &&
         failure->error_class != ErrorClass::assertion;
}

/// The emulator charges the calls of a debug build a byte each, so then only their depth counts.
std::string marked_as_debug(const std::string& code) {
  return ptx::rewrite_statements(code, [](const ptx::Statement& statement) {
    return statement.mnemonic == ".target" ? std::optional(std::string(statement.text) + ", debug")
                                           : std::nullopt;
  });
}

/// An optimiser may make frames larger, but never the recursion deeper.
bool recurses_deeper_than_source(const Trial& trial, const Execute& execute) {
  const std::optional<Execution> unoptimised = execute({Build::debug}, {});
  return unoptimised && passes(trial, *unoptimised) &&
         execute({Build::own, marked_as_debug}, {}).value().overflowed_stack;
}

}  // namespace

Verdict run_trial(const Trial& trial, const Execute& execute, const TrialContext& context) {
  Execution execution =
      execute({Build::own}, {.finds_hazards = true, .measures_coverage = true}).value();
  if (context.is_emulator && is_silent_fault(execution.failure) && !passes(trial, execution)) {
    add_source_line(execute, *execution.failure);
  }
  Verdict first = judge_execution(trial, execution);
  const bool is_open =
      first.status == Status::inconclusive && !execution.failure && !execution.unspecified.empty();
  Verdict verdict = is_open ? judge_unspecified(trial, execute, execution, first) : first;
  std::optional<Execution> unoptimised;
  if (!execution.hazard.empty() && !trial.test_case.expect) {
    unoptimised = execute({Build::debug}, watchful);
    for (const auto fail_for : {fail_for_lost_barriers, fail_for_lost_writes}) {
      if (auto lost =
              unoptimised ? fail_for(trial, execute, *unoptimised, context) : std::nullopt) {
        return std::move(*lost);
      }
    }
    verdict = judge_hazard(std::move(verdict), execution, unoptimised);
  }
  if (verdict.status == Status::fail && execution.failure && execution.overflowed_stack) {
    verdict =
        judge_overflow(std::move(verdict), execution, recurses_deeper_than_source(trial, execute));
  }
  verdict = reconsider(trial, execute, execution, context, std::move(verdict));
  if (is_open && verdict.status == Status::pass) {
    return first;  // Rounding explains the rest, but not what is unspecified.
  }
  if (unoptimised && verdict.status == Status::pass) {
    return fail_out_of_step(trial, execute, execution, *unoptimised, context).value_or(verdict);
  }
  return judge_undefined(std::move(verdict), trial.expectation);
}

bool is_worth_building(Build build, const Case& test_case, const Compilation& own) {
  if (build == Build::uncontracted) {
    // A reference toolkit may contract where this code does not.
    return may_contract(own.ptx) || !test_case.reference_toolkit.empty();
  }
  return build != Build::precise || fast_math_of(test_case).any();
}

}  // namespace kerndiff
