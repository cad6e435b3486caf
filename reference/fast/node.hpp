#pragma once

#include <vector>

#include "reference/exact/expression.hpp"
#include "reference/fast/formula.hpp"

namespace kerndiff::fast {

/// A block of values and their radii, wherever they are kept.
struct View {
  const double* values;
  const double* radii;
};

/// A part of an expression, with the memory to evaluate it.
struct Node {
  Expression::Kind kind;
  std::size_t argument;
  Comparison comparison;
  /// Whether its value becomes the expression's, but for the sign.
  bool is_result;
  /// Whether it is an element, or a literal that is exact and tame.
  bool is_exact = false;
  std::optional<Method> method;
  /// Whether it is a call that changes no more than its operand's sign.
  bool keeps_radius = false;
  /// Whether it is a call that tells one NaN from another.
  bool reads_sign = false;
  std::vector<Node> operands;
  std::vector<const double*> operand_values;
  /// A literal's is filled once. An element has none.
  std::unique_ptr<Estimates> scratch;
  /// Where its latest evaluation is.
  View view{};
};

/// Nothing if the expression has a part that only the exact tier knows.
std::optional<Node> compile(const Expression& expression, Instructions instructions,
                            bool is_result = true);

/// One more than the highest position of an argument that it reads.
std::size_t arguments_of(const Node& node);

}  // namespace kerndiff::fast
