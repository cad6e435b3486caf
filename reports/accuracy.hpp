#pragma once

#include <span>
#include <string>

#include "harness/model/accuracy.hpp"
#include "reports/terminal.hpp"

namespace kerndiff {

std::string steps_text(const UlpDistance& steps);

/// Rounded up to three digits, as published tables have it.
std::string error_text(double error);

/// In a few sentences, for a sweep's output that has drifted.
std::string describe_drift(const Output& output);

/// A table of the errors that sweeps measured, beside their bounds. Toolkits with the same results
/// share a line. "" if there are no sweeps, or too many lines for a screen.
std::string format_accuracy(std::span<const Result> results, const Terminal& terminal);

/// A table of how sweeps' results changed between neighbouring toolkits, or "" if none did.
std::string format_drift(std::span<const Result> results, const Terminal& terminal);

}  // namespace kerndiff
