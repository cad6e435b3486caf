#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "harness/model/case.hpp"
#include "harness/model/expectation.hpp"

namespace kerndiff {

class Arithmetic;
class Enclosure;
struct MathFunction;

/// The orderings of two numbers for which a comparison holds.
struct Comparison {
  bool less = false;
  bool equal = false;
  bool greater = false;
  bool unordered = false;
};

/// A `reference` expression, with its names resolved.
struct Expression {
  enum class Kind {
    /// `text` has its digits.
    literal,
    pi,
    /// The index of the element being computed.
    index,
    /// Reads `argument`, whose name is `text`, at the one operand.
    element,
    /// Applies `function` to the operands.
    call,
    /// 1 if `comparison` holds for the two operands, else 0.
    compare,
    /// The second operand if the first is not 0, else the third. The other is not evaluated.
    choice,
  };

  Kind kind = Kind::literal;
  std::size_t column = 0;
  std::vector<Expression> operands;
  std::string text;
  std::size_t argument = 0;
  const MathFunction* function = nullptr;
  Comparison comparison;
};

/// What is wrong with an expression, such as "column 5: unknown function 'sine'".
struct ExpressionError {
  std::string message;
};

/// Parses the expression for an output of `count` elements. Throws ExpressionError.
Expression parse_expression(std::string_view text, std::span<const BufferSpec> arguments,
                            std::size_t count);

/// The value for element `index`. Throws ExpressionError, or Undecided.
Enclosure enclose(const Expression& expression, const Arithmetic& arithmetic,
                  std::span<const Buffer> inputs, std::size_t index);

/// Each element's exact value, rounded once to `type`. Throws ExpressionError.
ExpectedBuffer evaluate_expression(const Expression& expression, std::span<const Buffer> inputs,
                                   ScalarType type, std::size_t count);

}  // namespace kerndiff
