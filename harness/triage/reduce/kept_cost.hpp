#pragma once

// A reduction that keeps a rise in cost, and not a failure.

#include <span>

#include "harness/triage/suspect.hpp"

namespace kerndiff {

/// From the control to the suspect's setting. Nothing if either side lacks the measure. A time is
/// the lesser of two tries.
std::optional<CostChange> compare_cost(Executor& executor, const Case& test_case, Measure measure,
                                       const Setting& control, const Setting& setting);

/// Whether a smaller case's rise may stand for the original's.
bool keeps_rise(const CostChange& original, const std::optional<CostChange>& now);

struct CheaperRelease {
  Setting setting;
  CostChange cost;
};

/// The nearest of `releases` on which the case is much cheaper, and failing that the cheapest.
/// Throws if it is cheaper on none.
CheaperRelease find_cheaper_release(Executor& executor, const Suspect& suspect, Measure measure,
                                    std::span<const Toolkit> releases);

}  // namespace kerndiff
