#pragma once

#include <cstdint>
#include <vector>

#include "harness/emulator/ptx/lexer.hpp"
#include "harness/emulator/ptx/syntax.hpp"

namespace kerndiff::emulator {

/// One integer literal, with no operator.
std::uint64_t parse_integer(Lexer& lexer);

/// A literal, a name with an optional offset, or a constant expression.
syntax::Operand parse_scalar(Lexer& lexer);

/// Operands between commas, up to and including the semicolon. In a call, round brackets hold a
/// list; elsewhere they group an expression.
std::vector<syntax::Operand> parse_operands(Lexer& lexer, bool is_call);

syntax::Initializer parse_initializer(Lexer& lexer);

}  // namespace kerndiff::emulator
