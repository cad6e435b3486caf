#pragma once

#include "harness/model/result.hpp"
#include "reports/html/pool.hpp"

namespace kerndiff {

/// The parts that many results share.
struct SharedParts {
  Pool sweeps;
  Pool commands;
};

/// A result as the page's `Outcome`. It leaves the key out, so that toolkits that agree share one.
PageValue outcome_of(const Result& result, SharedParts& shared);

}  // namespace kerndiff
