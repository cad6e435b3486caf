#pragma once

// Writes the values and statements of one function.

#include <optional>

#include "harness/fuzz/dormant.hpp"
#include "harness/fuzz/grammar.hpp"
#include "harness/fuzz/shapes.hpp"

namespace kerndiff {

/// The features that one program may use, and how often, as in swarm testing.
struct Swarm {
  /// With repeats, by weight.
  std::vector<const Production*> values;
  std::vector<const Production*> statements;
  /// With repeats too. Any floats come last, and there is no bool.
  std::vector<ValueType> types;
  /// In percent: the first two of operands, and the third of statements.
  int literal_share = 0;
  int input_share = 12;
  int copy_share = 0;
  int expression_depth = 0;
  /// If there are any, half of the kernel's statements are of these.
  std::vector<const DormantRow*> dormant;
};

/// Something that a function can name. It is initialised, and no other thread touches it.
struct Variable {
  std::string name;
  Shape shape;
  /// Its length if it is an array or a pointer, and else 0.
  int extent = 0;
  bool is_writable = true;
  /// Two that have the same may overlap. Empty if its bytes must not be copied or set one by one.
  std::string storage;
  /// What using it exercises.
  std::string construct;

  int size() const { return shape.size * std::max(extent, 1); }
  bool is_plain() const { return extent == 0 && shape.is_scalar(); }
};

/// A function that the kernel can call.
struct Callee {
  std::string name;
  Shape result;
  /// One with an extent is a pointer, through which the function may write.
  std::vector<Variable> parameters;

  bool is_pure() const;
};

class FunctionWriter {
 public:
  FunctionWriter(Dice& dice, const Swarm& swarm) : dice_(dice), swarm_(swarm) {}

  Piece value(ValueType type, int depth);
  /// Its operands have that depth.
  Piece value_by(const Production& production, ValueType type, int depth);
  Piece block(int statement_count);
  /// A value of that shape.
  Piece whole(const Shape& shape);
  /// A member of an element, at the given indices or else at any.
  Piece access(const Variable& variable, const Member& member,
               std::optional<std::pair<int, int>> indices = std::nullopt);
  ValueType type_among(TypeSet types);

  std::vector<Variable> variables;
  std::vector<Callee> callees;
  /// Nothing in the kernel's own body.
  std::optional<Shape> result;

 private:
  struct Counter {
    std::string name;
    ValueType type = ValueType::i32;
    /// It is at least 0 and below this. If that is 0, it may be anything.
    int bound = 0;
  };

  /// What holds where a statement is being written.
  struct Surroundings {
    std::vector<Counter> counters;
    int nesting = 0;
    bool is_converged = true;
    bool may_jump = false;
    bool may_return = true;
  };

  /// A production on its way to being a piece.
  struct Expansion {
    Piece piece;
    int depth = 0;
    std::optional<Piece> target;
    Counter counter;
  };

  // In writer.cpp.
  Piece leaf(ValueType type);
  std::string constant(ValueType type);
  Piece statement();
  std::optional<Piece> statement_by(const Production& production);
  std::optional<Piece> dormant_statement();
  bool allows(const Production& production) const;
  Piece expand(const Production& production, Expansion expansion);
  std::optional<std::string> word_for(std::string_view hole, Expansion& expansion);
  Piece part_for(std::string_view hole, Expansion& expansion);
  Piece nested_block(std::string_view hole, Expansion& expansion);

  // In writer_memory.cpp.
  std::string index(int extent, Piece& piece);
  Piece element(const Variable& variable);
  const Variable* variable_that(const std::function<bool(const Variable&)>& fits);
  std::optional<Piece> place(TypeSet types, bool is_written, bool is_plain);
  std::optional<Piece> copy();
  std::optional<Piece> copy_whole();
  std::optional<Piece> copy_bytes();
  std::optional<Piece> copy_elements();
  std::optional<Piece> call_statement();
  std::optional<Piece> call(const Callee& callee);

  Dice& dice_;
  const Swarm& swarm_;
  Surroundings here_;
  bool is_constant_ = false;
};

}  // namespace kerndiff
