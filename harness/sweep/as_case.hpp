#pragma once

#include <cstdint>

#include "harness/case/tables/sweep_inputs.hpp"
#include "harness/model/accuracy.hpp"
#include "harness/model/case.hpp"

namespace kerndiff {

/// Starts with the inputs that gave `figures`, in their order.
SweepInputs inputs_behind(const Sweep& sweep, const Accuracy& figures);

/// An ordinary case that launches a sweep's kernel on some of the inputs that gave `figures`. Its
/// outputs come first, and it states no results. A sweep of constants always takes all its inputs.
Case slice_of_sweep(const Case& test_case, const Accuracy& figures, std::uint64_t first,
                    std::size_t count);

}  // namespace kerndiff
