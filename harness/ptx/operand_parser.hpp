#pragma once

#include <cstdint>
#include <vector>

#include "harness/ptx/lexer.hpp"
#include "harness/ptx/syntax.hpp"

namespace kerndiff::ptx {

/// One integer literal, with no operator.
std::uint64_t parse_integer(Lexer& lexer);

/// A literal, a name with an optional offset, or a constant expression.
Operand parse_scalar(Lexer& lexer);

/// Operands between commas, up to and including the semicolon. In a call, round brackets hold a
/// list; elsewhere they group an expression.
std::vector<Operand> parse_operands(Lexer& lexer, bool is_call);

Initializer parse_initializer(Lexer& lexer);

}  // namespace kerndiff::ptx
