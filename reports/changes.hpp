#pragma once

#include <span>
#include <string>

#include "harness/results/changes.hpp"
#include "harness/results/decider.hpp"
#include "reports/terminal.hpp"

namespace kerndiff {

/// Each changed error and set of warnings with both sides' messages, once for all the cases that
/// share it.
std::string format_changed_messages(std::span<const Change> changes, const Terminal& terminal);

/// Which parameters decide, once for all the toolkits on which the answer is the same.
std::string format_deciders(std::span<const Decider> deciders, std::span<const Result> results,
                            const Terminal& terminal);

}  // namespace kerndiff
