#pragma once

// Writes the values and statements of one function of a program that is lowered.

#include <optional>

#include "harness/fuzz/dice.hpp"
#include "harness/fuzz/operations.hpp"

namespace kerndiff {

/// The rows and types that one program may use.
struct LowSwarm {
  bool is_ptx = false;
  /// With repeats, by weight.
  std::vector<const LowOperation*> values;
  std::vector<const LowOperation*> statements;
  std::vector<ValueType> types;
  /// In percent, of operands.
  int literal_share = 0;
  int expression_depth = 0;
};

struct LowVariable {
  std::string name;
  ValueType type = ValueType::u32;
};

/// A function of two values and an array, to which it may write.
struct LowCallee {
  std::string name;
  ValueType result = ValueType::u32;
  std::array<ValueType, 2> parameters{};
};

class LowWriter {
 public:
  LowWriter(Dice& dice, const LowSwarm& swarm, bool is_kernel)
      : dice_(dice), swarm_(swarm), is_kernel_(is_kernel) {}

  Piece value(ValueType type, int depth);
  Piece block(int statement_count);

  std::vector<LowVariable> variables;
  std::vector<std::string> arrays;
  /// Those that are not on the stack.
  std::vector<std::string> spots;
  std::vector<LowCallee> callees;

 private:
  /// A row on its way to being a piece.
  struct Expansion {
    Piece piece;
    ValueType lane = ValueType::u8;
    int depth = 0;
    /// Each with its position among those that it was chosen from.
    std::vector<std::pair<std::string, int>> words;
    std::string counter;
  };

  Piece leaf(ValueType type);
  Piece statement();
  Piece call_statement();
  bool allows(const LowOperation& row) const;
  ValueType type_among(TypeSet types);
  const LowVariable* variable_of(TypeSet types);
  Piece expand(const LowOperation& row, Piece piece, int depth);
  std::string in_meaning(std::string_view hole, Expansion& expansion);
  std::string in_lowering(std::string_view hole, const Expansion& expansion) const;
  Piece nested_block(std::string_view hole, Expansion& expansion);

  Dice& dice_;
  const LowSwarm& swarm_;
  bool is_kernel_;
  int nesting_ = 0;
  int loops_ = 0;
  bool may_jump_ = false;
};

/// The value of a variable or a loop's counter.
Piece read_of(const LowVariable& variable);

}  // namespace kerndiff
