#pragma once

#include <functional>
#include <set>
#include <string>

#include "harness/ptx/syntax.hpp"

namespace kerndiff::emulator {

using NamePool = std::set<std::string, std::less<>>;

/// Replaces each `.reg .v2` and `.reg .v4` with a register for each component, so that nothing
/// later needs to know of them: `v.y` becomes a plain name, and `v` a list in braces. The new names
/// point into `names`.
void split_vector_registers(ptx::Function& function, NamePool& names);

}  // namespace kerndiff::emulator
