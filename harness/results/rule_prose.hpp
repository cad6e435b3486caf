#pragma once

// Files from before `comparison`, `kind` and `limit` have a rule only in words. This is the one
// place that reads them, and it need never learn a newer rule.

#include <string>

#include "harness/model/accuracy.hpp"
#include "harness/model/result.hpp"

namespace kerndiff::records {

/// Sets the output's `rule` and `is_output` from words such as "2 ulp, unordered".
void recover_rule(std::string words, Output& output);

/// Sets the bound's `kind` and `limit` from its `rule`, such as "abs 2.2e-6".
void recover_limit(BoundFigures& bound);

}  // namespace kerndiff::records
