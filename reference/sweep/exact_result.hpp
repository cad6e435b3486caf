#pragma once

#include <span>

#include "harness/model/sweep.hpp"
#include "harness/model/truth.hpp"
#include "reference/exact/expression.hpp"

namespace kerndiff {

/// The exact tier's answer for one input. `reference` is the output's, parsed. Throws, naming the
/// place and the input, if it cannot be settled or is a fraction where an integer is due.
Rounded exact_result(const Sweep& sweep, const SweepOutput& output, const Expression& reference,
                     std::span<const Bits> input);

}  // namespace kerndiff
