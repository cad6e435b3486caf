#pragma once

// PTX as the list of what a module declares. Like statements, items come from any text.

#include <cstdint>
#include <string_view>
#include <vector>

#include "harness/ptx/statements.hpp"
#include "harness/ptx/type.hpp"

namespace kerndiff::ptx {

/// One variable, register or parameter, such as `.global .align 4 .b8 table[64]`.
struct Declaration {
  std::string_view name;
  Space space = Space::generic;
  Type type;                   ///< Without a name and a size if it is unknown.
  std::uint64_t elements = 1;  ///< 0 for `name[]` without an initial value.
  bool is_pointer = false;     ///< Whether it says `.ptr`.
  bool is_range = false;       ///< `%r<5>` declares `%r0` to `%r4`.
  bool has_value = false;

  std::uint64_t bytes() const { return elements * type.bytes(); }
};

/// What a directive or a list of parameters declares. Nothing unless it starts with a state space,
/// perhaps after a linkage.
std::vector<Declaration> declarations_in(std::string_view text);

/// A function with its body, or any other statement at the top level of a module.
struct Item {
  enum class Kind { kernel, function, variable, other };
  enum class Linkage { internal, visible, weak, external };

  Kind kind = Kind::other;
  Linkage linkage = Linkage::internal;
  std::string_view name;  ///< Empty for Kind::other.
  std::string_view text;
  Statement head;
  std::string_view parameters;  ///< With their brackets.
  bool is_definition = false;
};

std::vector<Item> items_of(std::string_view text);

}  // namespace kerndiff::ptx
