#pragma once

#include <string_view>

#include "harness/emulator/ptx/syntax.hpp"

namespace kerndiff::emulator {

/// `newest_version` is ten times a major version plus a minor.
/// Throws Error. The result points into `text`. Any opcode is accepted here, with any modifiers.
syntax::Module parse_module(std::string_view text, int newest_version);

}  // namespace kerndiff::emulator
