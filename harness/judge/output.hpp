#pragma once

#include <span>
#include <string>

#include "harness/model/expectation.hpp"
#include "harness/model/result.hpp"

namespace kerndiff {

/// Compares what argument number `position` holds after the kernel with what it should hold.
/// `inputs` are the contents of all arguments at launch.
Output judge_output(const Case& test_case, std::size_t position, const ExpectedBuffer& expected,
                    const Buffer& got, std::span<const Buffer> inputs);

/// What most likely went into element `index` of a buffer of `count`: all of each short argument,
/// and the same element of each one that is as long.
std::vector<InputExcerpt> inputs_at(const Case& test_case, std::span<const Buffer> inputs,
                                    std::size_t index, std::size_t count);

/// "7", or "(1, 2.5)".
std::string spell_record(const Buffer& record);

/// Whether an unordered output names a missing or a surplus record.
bool has_strays(const Output& output);

/// One line on an output that has mismatches.
std::string describe_mismatch(const Output& output);

/// "equal bits", "2 ulp", "abs 1e-06 + rel 0.001", "sum", "equal bits, unordered", "unchanged", or
/// each of a sweep's bounds.
std::string describe_rule(const Output& output);

}  // namespace kerndiff
