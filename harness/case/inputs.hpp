#pragma once

#include <vector>

#include "harness/case/case.hpp"

namespace kerndiff {

Buffer generate(const Generator& generator, ScalarType type, std::size_t count);

/// The contents of each argument at launch, in order. A buffer without an input is poisoned.
std::vector<Buffer> make_inputs(const Case& test_case);

}  // namespace kerndiff
