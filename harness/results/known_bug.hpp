#pragma once

#include <span>
#include <string>

#include "harness/results/known.hpp"

namespace kerndiff {

/// One line on the entries that a failure matches, each with its releases and workaround, or "". It
/// matches an entry of its own case by signature, and otherwise resembles those whose trace it has.
/// Either way it stays unexpected.
std::string describe_known_bug(const Result& result, const Case& test_case, const std::string& ptx,
                               std::span<const KnownFailure> bugs);

}  // namespace kerndiff
