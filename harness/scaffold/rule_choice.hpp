#pragma once

#include "harness/scaffold/prober.hpp"

namespace kerndiff {

/// Gives the outputs of a draft that runs their rules, or the draft a problem. It forbids
/// contraction if no tolerance can cover that. Returns what the rules rest on.
Evaluations choose_rules(Prober& prober, Draft& draft);

/// Whether only a few orders of threads vouch for the tolerance of a sum, or none suits it.
bool has_unbounded_sum(const Draft& draft);

/// Adds the option that does so, unless it is there or the source is PTX.
void forbid_contraction(Case& test_case);

}  // namespace kerndiff
