#pragma once

#include <vector>

#include "reports/terminal.hpp"

namespace kerndiff {

/// A few short rows on all that was said besides the root cause: further errors, warnings, and the
/// kernel's own lines.
std::vector<std::vector<Cell>> message_rows(const Verdict& verdict);

}  // namespace kerndiff
