#pragma once

#include <vector>

#include "harness/model/case.hpp"
#include "harness/support/json_field.hpp"

namespace kerndiff {

/// Whether a manifest is a table of functions rather than one kernel.
bool is_table(const JsonField& root);

/// A case for each variant of each function, named like "STEM/expf" and "STEM/expf+ftz+const".
/// Throws "FILE: KEY: CAUSE". Expressions are left to the reference to check, and each source to
/// write_sweep_source.
std::vector<Case> read_table(const JsonField& root, const Path& manifest);

}  // namespace kerndiff
