#pragma once

#include <string_view>

#include "harness/model/case.hpp"

namespace kerndiff {

/// Tensor cores cut their sums toward zero, and some keep few bits of them. If the PTX multiplies
/// floats there, each `matmul` rule of the case gets the precision that every card reaches.
void allow_for_tensor_cores(Case& test_case, std::string_view ptx);

}  // namespace kerndiff
