#include "harness/scaffold/rule_choice.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "harness/scaffold/proposal.hpp"
#include "harness/support/text.hpp"

namespace kerndiff {
namespace {

std::string problem_with(const Misfits& misfits) {
  if (!misfits.raced.empty()) {
    return fmt::format(
        "The kernel has a race: {} changes with the order of threads, though it uses no atomics. "
        "No tolerance is right for that. Mend the kernel.",
        join(misfits.raced, ", "));
  }
  if (!misfits.unruly.empty()) {
    return fmt::format(
        "The order of atomics decides the values in {}, so a right compiler may fail it. Have the "
        "kernel store what does not depend on that order, or, if it is only scratch space, add "
        "\"ignore\": true, which leaves it unchecked.",
        join(misfits.unruly, ", "));
  }
  return misfits.ill_conditioned.empty()
             ? ""
             : fmt::format(
                   "The output {} is ill-conditioned, so a right compiler may fail it. Choose "
                   "inputs that avoid the cancellation or the threshold, here or with --arg, or "
                   "give a tolerance of your own.",
                   join(misfits.ill_conditioned, ", "));
}

}  // namespace

bool has_unbounded_sum(const Draft& draft) {
  for (std::size_t position = 0; position < draft.annotations.size(); ++position) {
    if (draft.annotations[position].rounds_by_order &&
        !draft.test_case.buffers[position].rule.has_terms()) {
      return true;
    }
  }
  return false;
}

void forbid_contraction(Case& test_case) {
  if (test_case.source().language != Language::ptx && !forbids_contraction(test_case)) {
    test_case.program.options.emplace_back(
        test_case.source().language == Language::cuda ? "--fmad=false" : "-fma=0");
  }
}

Evaluations choose_rules(Prober& prober, Draft& draft) {
  Draft strict = draft;
  forbid_contraction(strict.test_case);
  Evaluations evaluations = prober.evaluate(draft.test_case);
  Misfits misfits = propose_rules(prober.subject(), evaluations, draft);
  if (misfits.blames_contraction &&
      strict.test_case.program.options != draft.test_case.program.options) {
    strict.notes.push_back(fmt::format(
        "The output {} is ill-conditioned: a fused multiply and add changes more than its last "
        "digits, so the options forbid contraction with {}. The case then says nothing about fused "
        "code.",
        join(misfits.ill_conditioned, ", "), strict.test_case.program.options.back()));
    draft = std::move(strict);
    evaluations = prober.evaluate(draft.test_case);
    misfits = propose_rules(prober.subject(), evaluations, draft);
  }
  std::ranges::copy(evaluations.gaps, std::back_inserter(draft.notes));
  draft.problem = problem_with(misfits);
  return evaluations;
}

}  // namespace kerndiff
