#pragma once

#include <span>
#include <string>

#include "reports/terminal.hpp"

namespace kerndiff {

/// A table of the results whose status or bits differ between toolkits, or "" if none do. A skip
/// alone is no difference. Neighbouring toolkits that agree throughout share a column.
std::string format_toolkit_matrix(std::span<const Result> results, const Terminal& terminal);

/// The same with drivers as the columns.
std::string format_driver_matrix(std::span<const Result> results, const Terminal& terminal);

}  // namespace kerndiff
