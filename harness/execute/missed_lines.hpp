#pragma once

#include "harness/execute/launcher.hpp"

namespace kerndiff {

/// What a result keeps of a launch's coverage. If that is low, a build with line tables is run too,
/// to name the lines of the case's own files that never ran. Their paths start at its first
/// source's folder.
Coverage with_missed_lines(Coverage coverage, const Case& test_case, const Execute& execute);

}  // namespace kerndiff
