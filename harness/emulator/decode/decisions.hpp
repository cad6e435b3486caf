#pragma once

#include <set>
#include <string_view>

#include "harness/ptx/syntax.hpp"

namespace kerndiff::emulator {

/// The registers whose values may decide whether a thread makes an atomic update, or which: all
/// that lead to a comparison or an atomic, or out of sight through the stack. Any other value is
/// only computed with and stored.
std::set<std::string_view> find_deciding_registers(const ptx::Function& function);

}  // namespace kerndiff::emulator
