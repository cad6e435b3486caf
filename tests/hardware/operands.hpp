#pragma once

// A probe's registers declare themselves by name. In `%a_f32` the letter gives the role, and the
// rest gives the type or the range of the values.

#include <string>
#include <string_view>
#include <vector>

#include "tests/hardware/probe.hpp"

namespace kerndiff::hardware {

struct Register {
  /// `a` to `h` are inputs and `w` to `z` outputs.
  enum class Role { input, temporary, output };

  std::string name;
  Role role = Role::temporary;
  ScalarType element = ScalarType::u32;
  /// What it takes in memory: two elements if it is packed, and a word if it is a predicate.
  std::size_t bytes = 0;
  bool is_predicate = false;
};

/// In the order of their names. Throws if one has an unknown type.
std::vector<Register> registers_of(const std::string& statements);

/// Seeded values for each input. `a` and `b` begin with every pair of their types' edge values.
std::vector<Operand> make_operands(const std::string& statements);

}  // namespace kerndiff::hardware
