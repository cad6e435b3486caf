#pragma once

#include <span>
#include <string>
#include <vector>

#include "harness/model/case.hpp"
#include "harness/model/sweep.hpp"

namespace kerndiff {

/// Whether the range's ends are numbers, and in order.
bool is_ordered(ScalarType type, const ValueRange& range);

/// Gives a sweep only these inputs. Each has a value or LOW..HIGH for each operand, between commas.
/// Throws if the case is no sweep, or if an input does not fit it.
void replay_inputs(Case& test_case, std::span<const std::string> inputs);

/// What `replay_inputs` has given the case, in a form that it takes. Empty for any other case.
std::vector<std::string> replayed_inputs(const Case& test_case);

/// A value as exact text: a hex float, "inf", a whole number, or the bits of a NaN.
std::string spell_value(ScalarType type, Bits bits);

/// One input, or a range for each operand, as `replay_inputs` takes it.
std::string spell_input(std::span<const Operand> operands, std::span<const Bits> input);
std::string spell_ranges(std::span<const Operand> operands, std::span<const ValueRange> ranges);

}  // namespace kerndiff
