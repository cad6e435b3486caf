#pragma once

// Takes launches out of a case of several.

#include <functional>
#include <optional>

#include "harness/model/execution.hpp"
#include "harness/triage/reduce/manifest_steps.hpp"

namespace kerndiff {

/// Runs a case where the original fails. Nothing if it has no code.
using RunCase = std::function<std::optional<Execution>(const Case&)>;

/// Drops steps, and then the buffers that none is left to use. What the first steps computed
/// becomes the input of those that stay. A last step gets the short form if it can be spelled so.
/// The case must state no results.
void drop_steps(Case test_case, const Offer& offer, const RunCase& run);

}  // namespace kerndiff
