#pragma once

#include <string_view>

#include "harness/ptx/syntax.hpp"

namespace kerndiff::ptx {

/// `newest_version` is ten times a major version plus a minor.
/// Throws ParseError. The result points into `text`. Any opcode is accepted here, with any
/// modifiers.
Module parse_module(std::string_view text, int newest_version);

}  // namespace kerndiff::ptx
