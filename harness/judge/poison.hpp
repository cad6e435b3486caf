#pragma once

#include <span>

#include "harness/model/case.hpp"
#include "harness/model/expectation.hpp"

namespace kerndiff {

/// Changes the poison of each element where it happens to be a right answer, so that a kernel can
/// never pass by leaving an output alone.
void make_poison_wrong(const Case& test_case, const Expectation& expectation,
                       std::span<Buffer> inputs);

}  // namespace kerndiff
