#pragma once

// The syntax tree of a valid module, as parse_module gives it. Every name points into the module's
// text. To read text that may be broken or too new, use statements.hpp and items.hpp.

#include <cstdint>
#include <map>
#include <optional>
#include <string_view>
#include <vector>

#include "harness/ptx/type.hpp"

namespace kerndiff::ptx {

struct Operand {
  enum class Form {
    name,     ///< `%r1`, `%tid.x`, `!%p`, `table+8`
    integer,  ///< `-1`
    float32,  ///< `0f3F800000`
    float64,  ///< `0d3FF0000000000000`, `1.0`
    address,  ///< `[%rd1+8]`
    vector,   ///< `{%r1, %r2}`
    list,     ///< `(param0, param1)`
    pair,     ///< `%r1|%p1`
  };

  Form form = Form::integer;
  std::string_view name;
  std::string_view selector;  ///< What follows the name's dot.
  std::uint64_t value = 0;    ///< A literal's bits, or the offset from a name.
  bool negated = false;
  std::vector<Operand> parts;

  void negate();
  /// A literal's bits, with a real number converted to the precision that has this size.
  std::uint64_t literal(unsigned bytes) const;
};

struct Instruction {
  std::string_view opcode;
  std::vector<std::string_view> modifiers;
  std::optional<Operand> guard;
  std::vector<Operand> operands;
  std::size_t scope = 0;
  unsigned line = 0;
  std::uint64_t source_file = 0;  ///< From the latest `.loc`, as is the line.
  std::uint64_t source_line = 0;
};

/// One element of a variable's initial value.
struct Initializer {
  Operand operand;
  bool generic = false;                    ///< `generic(name)`
  std::uint64_t mask = ~std::uint64_t{0};  ///< `0xFF00(name)` picks one byte of an address.
  std::uint64_t element = 0;               ///< Which one it sets. The others are zero.
};

struct Variable {
  std::string_view name;
  Space space = Space::registers;
  Type type;
  std::uint64_t elements = 1;  ///< 0 for `name[]`.
  std::uint64_t alignment = 1;
  std::optional<std::uint64_t> range;  ///< `%r<5>` declares `%r0` to `%r4`.
  bool is_extern = false;
  bool is_managed = false;
  std::vector<Initializer> initializers;
  std::size_t visible_from = 0;  ///< The index of the next instruction.
  unsigned line = 0;
  /// For a register that the emulator has split from a vector: its place there.
  std::size_t component = 0;

  std::uint64_t bytes() const { return elements * type.bytes(); }
  /// Which of the names that it declares is `used`, if any.
  std::optional<std::uint64_t> index_of(std::string_view used) const;
};

/// What one pair of braces declares.
struct Scope {
  std::optional<std::size_t> parent;
  std::vector<Variable> variables;
  std::map<std::string_view, std::size_t> labels;  ///< To the index of an instruction.
  std::map<std::string_view, std::vector<Operand>> branch_tables;
};

struct Function {
  std::string_view name;
  bool is_kernel = false;
  std::vector<Variable> results;
  std::vector<Variable> parameters;
  std::map<std::string_view, std::vector<std::uint64_t>> directives;  ///< Such as `maxntid`.
  std::vector<Scope> scopes;  ///< Parents come first. Empty for a declaration.
  std::vector<Instruction> instructions;
  unsigned line = 0;
};

struct Module {
  /// 90 for `.target sm_90` and `sm_90a`, and 0 if it names no architecture.
  int target = 0;
  /// Whether `.target` says `debug`, as it does after `-G`.
  bool is_debug_build = false;
  std::vector<Variable> variables;
  std::vector<Function> functions;
  std::map<std::string_view, std::string_view> aliases;
  std::map<std::uint64_t, std::string> source_files;
};

}  // namespace kerndiff::ptx
