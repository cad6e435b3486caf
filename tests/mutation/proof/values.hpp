#pragma once

#include <vector>

#include "harness/model/case.hpp"
#include "tests/mutation/proof/range.hpp"
#include "tests/mutation/proof/registers.hpp"

namespace kerndiff::mutation {

/// For each instruction, all that its operands after the first can be, or nothing if no thread can
/// reach it. That holds for any arguments and any contents of memory, in a launch of this shape if
/// one is given.
std::vector<std::optional<std::vector<Range>>> possible_sources(const syntax::Function& function,
                                                                const Registers& registers,
                                                                const std::optional<Launch>& shape);

}  // namespace kerndiff::mutation
