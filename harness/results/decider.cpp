#include "harness/results/decider.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <map>

#include "harness/support/text.hpp"

namespace kerndiff {
namespace {

using Parameters = std::vector<AxisValue>;

struct Family {
  ResultKey key;
  std::vector<const Parameters*> failing;
  std::vector<const Parameters*> passing;
};

/// A condition has to admit each value that some failure has, and gains nothing from any other. So
/// all that is left to choose is the axes.
std::vector<Condition> fewest_conditions(const Family& family) {
  std::vector<Condition> all;
  for (const AxisValue& parameter : *family.failing[0]) {
    all.push_back({parameter.axis});
  }
  const auto admits = [&](const Parameters& parameters, std::size_t axis) {
    return std::ranges::count(all[axis].values, parameters[axis].value) > 0;
  };
  for (const Parameters* parameters : family.failing) {
    for (std::size_t axis = 0; axis < all.size(); ++axis) {
      if (!admits(*parameters, axis)) {
        all[axis].values.push_back((*parameters)[axis].value);
      }
    }
  }
  // For each passing combination, a bit for each axis that tells it from the failures.
  std::vector<unsigned> telling;
  for (const Parameters* parameters : family.passing) {
    unsigned& axes = telling.emplace_back();
    for (std::size_t axis = 0; axis < all.size(); ++axis) {
      axes |= admits(*parameters, axis) ? 0 : 1U << axis;
    }
  }
  unsigned best = 0;
  for (unsigned chosen = 1; chosen < 1U << all.size(); ++chosen) {
    if ((best == 0 || std::popcount(chosen) < std::popcount(best)) &&
        std::ranges::all_of(telling, [&](unsigned axes) { return (axes & chosen) != 0; })) {
      best = chosen;
    }
  }
  std::vector<Condition> conditions;
  for (; best != 0; best &= best - 1) {
    conditions.push_back(all[std::countr_zero(best)]);
  }
  return conditions;
}

}  // namespace

std::vector<Decider> find_deciders(std::span<const Result> results) {
  // Two manifests in different folders may share a stem, and then differ in their axes.
  std::map<std::pair<ResultKey, std::string>, std::size_t> positions;
  std::vector<Family> families;
  for (const Result& result : results) {
    const Status status = result.verdict.status;
    if (result.parameters.empty() || !is_decided(status)) {
      continue;
    }
    ResultKey key = result.key;
    key.case_name = result.stem();
    std::string axes;
    for (const AxisValue& parameter : result.parameters) {
      axes += parameter.axis + ' ';
    }
    const auto [found, is_new] = positions.try_emplace({key, axes}, families.size());
    Family& family = is_new ? families.emplace_back(Family{key}) : families[found->second];
    (is_failure(status) ? family.failing : family.passing).push_back(&result.parameters);
  }
  std::vector<Decider> deciders;
  for (const Family& family : families) {
    if (!family.failing.empty() && !family.passing.empty()) {
      deciders.push_back(
          {family.key, family.failing.size(), family.passing.size(), fewest_conditions(family)});
    }
  }
  return deciders;
}

std::string describe(const Decider& decider) {
  const std::string share =
      fmt::format("{} of {} combinations", decider.failing, decider.failing + decider.passing);
  if (decider.conditions.empty()) {
    return fmt::format("no parameter decides, alone or with others ({} fail)", share);
  }
  std::vector<std::string> axes;
  std::vector<std::string> clauses;
  for (const Condition& condition : decider.conditions) {
    axes.push_back(condition.axis);
    clauses.push_back(condition.axis + "=" + join(condition.values, "|"));
  }
  return fmt::format("{} {}: it fails only when {} ({})", join(axes, " and "),
                     axes.size() == 1 ? "decides" : "decide", join(clauses, " and "), share);
}

}  // namespace kerndiff
