#pragma once

// Finds the step of a case after which its buffers are first wrong.

#include <functional>
#include <optional>

#include "harness/model/result.hpp"

namespace kerndiff {

/// The case up to and including this step, with a reference that can say what holds then. Stated
/// results describe only the end, so the host build stands in for them.
Case checked_after(const Case& test_case, std::size_t step);

/// Bisects for a step after which the case fails, and before which it passes. Nothing if `judge`
/// cannot tell, or if only the stated results disagree.
std::optional<std::size_t> find_failing_step(const Case& test_case, const Verdict& failure,
                                             const std::function<Verdict(const Case&)>& judge);

}  // namespace kerndiff
