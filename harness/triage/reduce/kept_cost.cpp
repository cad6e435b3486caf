#include "harness/triage/reduce/kept_cost.hpp"

#include <cmath>

#include "harness/results/costs.hpp"
#include "harness/support/error.hpp"

namespace kerndiff {
namespace {

/// What is left of a rise in time must not be a close call.
constexpr double margin_for_time = 1.25;

std::optional<double> value_of(Executor& executor, const Case& test_case, Measure measure,
                               const Setting& setting) {
  const MeasureTraits& traits = traits_of(measure);
  Measurements taken = executor.measure_again(test_case, setting, traits.needs_launch);
  if (!traits.is_exact && taken.find(measure)) {
    executor.forget_code(test_case, setting);
    taken.add_try(executor.measure_again(test_case, setting, traits.needs_launch));
  }
  return taken.find(measure);
}

bool is_rise(const CostChange& cost) {
  return cost.from != cost.to && cost.is_costlier();
}

bool is_clear_rise(const CostChange& cost) {
  return is_rise(cost) && (is_large(cost) || (traits_of(cost.measure).is_exact && cost.from == 0));
}

}  // namespace

std::optional<CostChange> compare_cost(Executor& executor, const Case& test_case, Measure measure,
                                       const Setting& control, const Setting& setting) {
  const std::optional<double> from = value_of(executor, test_case, measure, control);
  const std::optional<double> to = from ? value_of(executor, test_case, measure, setting) : from;
  return to ? std::optional(CostChange{measure, *from, *to}) : std::nullopt;
}

bool keeps_rise(const CostChange& original, const std::optional<CostChange>& now) {
  if (!now || !is_rise(*now)) {
    return false;
  }
  const double margin = traits_of(now->measure).is_exact ? 1 : margin_for_time;
  const bool is_no_less = std::abs(now->to - now->from) >= std::abs(original.to - original.from);
  return is_clear_rise({now->measure, now->from, now->to / margin}) ||
         (is_no_less && (margin == 1 || is_clear_rise(*now)));
}

CheaperRelease find_cheaper_release(Executor& executor, const Suspect& suspect, Measure measure,
                                    std::span<const Toolkit> releases) {
  const std::optional<double> own = value_of(executor, suspect.test_case, measure, suspect.setting);
  if (!own) {
    throw Error("{} has no {} on {}: its status is {}{}{}", suspect.test_case.name,
                name_of(measure), suspect.setting.label(), name_of(suspect.verdict.status),
                suspect.verdict.reason.empty() ? "" : "; ", suspect.verdict.reason);
  }
  // The older ones come first, from the nearest, and then the newer.
  std::vector<Toolkit> order(releases.begin(), releases.end());
  const Version& version = suspect.setting.toolkit.version;
  std::erase_if(order, [&](const Toolkit& one) { return one.version == version; });
  std::reverse(order.begin(), std::ranges::upper_bound(order, version, {}, &Toolkit::version));
  std::optional<CheaperRelease> best;
  for (const Toolkit& toolkit : order) {
    CheaperRelease other{suspect.setting};
    other.setting.toolkit = toolkit;
    other.cost = {measure,
                  value_of(executor, suspect.test_case, measure, other.setting).value_or(*own),
                  *own};
    if (is_clear_rise(other.cost)) {
      return other;
    }
    if (traits_of(measure).is_exact &&
        is_rise({measure, other.cost.from, best ? best->cost.from : *own})) {
      best = std::move(other);
    }
  }
  if (!best) {
    throw Error("{} is not reduced: it has {} on {}, and is cheaper on no release that was tried",
                suspect.test_case.name, describe(measure, *own), suspect.setting.label())
        .with_remedy("name one with --control");
  }
  return std::move(*best);
}

}  // namespace kerndiff
