#pragma once

// One case, for one target, on one toolkit and driver at a time.

#include <span>

#include "harness/run/plan.hpp"

namespace kerndiff {

/// A matrix with the limits and depth of `whole`, this case for this target, and nothing else.
Matrix row_of(const Matrix& whole, Case test_case, const Target& target);

struct Probe {
  Toolkit toolkit;
  Driver driver;
  Result result;
  /// Empty if nothing was compiled.
  Compilation code;
};

/// Runs a row. A toolkit that is broken gives a result with the status `error`.
Probe probe_row(Matrix row, const Toolkit& toolkit, const Driver& driver, unsigned threads);

}  // namespace kerndiff
