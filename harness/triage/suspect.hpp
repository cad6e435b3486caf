#pragma once

#include "harness/triage/bench.hpp"

namespace kerndiff {

/// The limits that a run would give the case.
BenchLimits limits_for(const Matrix& matrix, const Case& test_case);

/// Tries the cases, targets and drivers of a matrix with one toolkit, and returns the first that
/// has a fault; else the first that needs a look; else the first that was not skipped. A math
/// function becomes a case of its worst input. It leaves the bench with that case's limits.
/// Throws if the cases come from several manifests.
Suspect find_suspect(Bench& bench, const Matrix& matrix);

}  // namespace kerndiff
