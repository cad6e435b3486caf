#pragma once

// Ways to shrink NVVM IR, as text with one instruction on a line. Deleting lines alone gets
// nowhere, since nearly each defines a value that another uses. An edit may change what the code
// does, or leave it invalid, so each must be tried.

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace kerndiff {

/// Without values that nothing uses, variables that nothing reads, blocks that nothing enters, and
/// branches to a next block that has no other way in.
std::string without_dead_code(std::string_view ir);

/// Texts that lack the instruction on this line, counted from 0, and what is then dead. Another
/// value takes the place of its result, and a conditional branch always goes one way.
std::vector<std::string> edits_of_ir_line(std::string_view ir, std::size_t line);

/// For each function with `count` parameters that does not use the one at `position`, the text
/// without that.
std::vector<std::string> without_ir_parameter(const std::string& ir, std::size_t position,
                                              std::size_t count);

}  // namespace kerndiff
