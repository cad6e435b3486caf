#pragma once

#include <string_view>

#include "harness/emulator/ptx/syntax.hpp"

namespace kerndiff::emulator {

/// Throws Error. The result points into `text`. Any opcode is accepted here, with any modifiers.
syntax::Module parse_module(std::string_view text);

}  // namespace kerndiff::emulator
