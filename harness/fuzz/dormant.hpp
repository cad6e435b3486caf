#pragma once

// Inline PTX on paths that never run. A compiler cannot know that, so it must take the instructions
// with any operands, and the rest of the program must do what it would without them.

#include <span>
#include <string>
#include <string_view>

#include "harness/fuzz/dice.hpp"

namespace kerndiff {

/// In `ptx`, `<a|b>` is either text. `$h`, `$r`, `$l`, `$f`, `$d` and `$p` are operands of 16, 32
/// and 64 bits, a float, a double and a predicate, and in capitals they are results. `$g` is a
/// generic or global address, and `$s` a shared one. `$4r` is four operands in braces.
struct DormantRow {
  std::string_view construct;
  std::string_view ptx;
  int least_arch = 75;
  /// 1201 stands for 12.1.
  int least_release = 1108;
};

std::span<const DormantRow> dormant_rows();

/// The pattern, as grammar.hpp has them, of a kernel's statement with one of the row's forms.
std::string dormant_pattern(const DormantRow& row, Dice& dice);

}  // namespace kerndiff
