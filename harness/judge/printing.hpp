#pragma once

#include "harness/judge/verdict.hpp"

namespace kerndiff {

/// The lines that a manifest states, as a reference.
ExpectedPrintout stated_printout(const std::vector<std::string>& lines);

/// What was printed, unjudged. Nothing if that is nothing.
std::optional<Printed> summarise(const Printout& printout);

/// Adds what a kernel that ran to its end printed to the verdict on its buffers.
void judge_printing(const Trial& trial, const Execution& execution, Verdict& verdict);

}  // namespace kerndiff
