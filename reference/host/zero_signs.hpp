#pragma once

#include <span>

#include "harness/model/case.hpp"
#include "harness/model/expectation.hpp"

namespace kerndiff {

/// Whether these results of a case might be others if some -0 in its kernel were +0.
bool may_show_sign_of_zero(const Case& test_case, std::span<const ExpectedBuffer> results);

bool alike_but_for_zero_signs(const ExpectedBuffer& first, const ExpectedBuffer& second);

}  // namespace kerndiff
