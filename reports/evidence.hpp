#pragma once

// What every format says about one result, as rows of a label and a text.

#include <string>
#include <vector>

#include "reports/terminal.hpp"

namespace kerndiff {

/// The wrong values with their inputs and rule, a flake's further tries, and notes.
std::vector<std::vector<Cell>> evidence_rows(const Result& result);

/// The command that tries only a sweep's worst input. Empty for any other result.
std::vector<std::string> replay_command(const Result& result);

std::vector<std::vector<Cell>> command_rows(const Result& result);

/// All of those and the result's messages, as plain lines of under 50 KB together.
std::string format_evidence(const Result& result);

}  // namespace kerndiff
