#pragma once

// PTX as the lines that mean something, with the names that a compiler numbers set apart.

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace kerndiff::ptx {

/// A register, a label or a stack frame, where a line has it.
struct NameUse {
  std::size_t offset = 0;
  /// Into Lines::names.
  std::size_t name = 0;
};

struct Line {
  /// In the file, from 1.
  std::size_t number = 0;
  /// With single spaces between words.
  std::string text;
  std::vector<NameUse> uses;
  /// Equal for lines that differ at most in those names, or in the type of bits that they only
  /// move.
  std::uint64_t shape = 0;
  /// Of the statement that it starts in: "ld".
  std::string opcode;
};

struct Lines {
  std::vector<Line> lines;
  /// Each function's have entries of their own.
  std::vector<std::string> names;
};

/// Leaves out comments, `.version`, debug information, register counts, and labels that nothing
/// refers to. It takes any text, and validates none.
Lines read_lines(std::string_view text);

}  // namespace kerndiff::ptx
