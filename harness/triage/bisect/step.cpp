#include "harness/triage/bisect/step.hpp"

#include <fmt/core.h>

#include "harness/judge/fault.hpp"
#include "harness/model/identity.hpp"
#include "harness/results/costs.hpp"

namespace kerndiff {

BisectStep settle_step(std::span<const Result> tries, std::optional<Measure> measure) {
  const auto count_like = [&](const Result& one) {
    return std::ranges::count_if(tries, [&](const Result& other) {
      return is_same_across_releases(fault_of(one.verdict), fault_of(other.verdict));
    });
  };
  const Result& chosen = *std::ranges::max_element(tries, {}, count_like);
  BisectStep step{chosen, tries.size(), static_cast<std::size_t>(count_like(chosen)), false,
                  measure};
  for (const Result& other : tries) {
    const Verdict& verdict = other.verdict;
    step.bits_vary = step.bits_vary || classify(chosen.verdict, verdict) == ChangeKind::drifted;
    if (&other != &chosen) {
      step.result.measurements.add_try(other.measurements);
      step.result.reruns.push_back(
          {verdict.status, verdict.reason,
           step.failures > 0 &&
               !is_same_across_releases(fault_of(chosen.verdict), fault_of(verdict))});
    }
  }
  if (Verdict& verdict = step.result.verdict; step.failures == 1 && step.tries > 1) {
    verdict = {Status::inconclusive,
               fmt::format("{} in only one of {} tries: {}", name_of(verdict.status), step.tries,
                           verdict.reason)};
  }
  return step;
}

std::vector<CostChange> costs_between(const BisectStep& older, const BisectStep& newer) {
  std::vector<CostChange> costs = cost_changes(older.result, newer.result);
  if (const std::optional<Measure> measure = older.measure) {
    std::erase_if(costs, [&](const CostChange& one) { return one.measure != measure; });
    const CostChange any{*measure, older.result.measurements.values.at(*measure),
                         newer.result.measurements.values.at(*measure)};
    if (traits_of(*measure).is_exact && any.from != any.to) {
      costs = {any};
    }
  }
  return costs;
}

std::optional<ChangeKind> change_between(const BisectStep& older, const BisectStep& newer) {
  const Verdict& before = older.result.verdict;
  const Verdict& after = newer.result.verdict;
  std::optional<ChangeKind> kind = older.measure ? std::nullopt : classify(before, after);
  if (kind == ChangeKind::drifted && (older.bits_vary || newer.bits_vary)) {
    kind = has_same_warnings(before, after) ? std::nullopt
                                            : std::optional(ChangeKind::warnings_changed);
  }
  return kind ? kind : classify(costs_between(older, newer));
}

}  // namespace kerndiff
