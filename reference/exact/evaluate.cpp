#include <fmt/core.h>

#include "harness/support/interrupt.hpp"
#include "harness/support/text.hpp"
#include "reference/exact/expression.hpp"
#include "reference/exact/rounding.hpp"

namespace kerndiff {
namespace {

using Kind = Expression::Kind;

bool holds(Comparison comparison, std::partial_ordering order) {
  if (order == std::partial_ordering::unordered) {
    return comparison.unordered;
  }
  if (std::is_eq(order)) {
    return comparison.equal;
  }
  return std::is_lt(order) ? comparison.less : comparison.greater;
}

double roughly(const Enclosure& value) {
  return mpfr_get_d(value.low(), MPFR_RNDN);
}

/// Evaluates expressions for one element at one precision.
struct Evaluator {
  const Arithmetic& arithmetic;
  std::span<const Buffer> inputs;
  std::size_t index;

  Enclosure operator()(const Expression& node) const {
    switch (node.kind) {
      case Kind::literal:
        return arithmetic.literal(node.text);
      case Kind::pi:
        return arithmetic.pi();
      case Kind::index:
        return Enclosure::of_element(ScalarType::u64, index);
      case Kind::element:
        return Enclosure::of_element(inputs[node.argument].type,
                                     inputs[node.argument][subscript(node)]);
      case Kind::call:
        return arithmetic.apply(*node.function, operands(node));
      case Kind::compare: {
        const std::vector<Enclosure> sides = operands(node);
        const bool truth = holds(node.comparison, arithmetic.compare(sides[0], sides[1]));
        return Enclosure::of_double(truth ? 1 : 0);
      }
      case Kind::choice:
        break;
    }
    const auto order = arithmetic.compare((*this)(node.operands[0]), Enclosure::of_double(0));
    return (*this)(node.operands[std::is_eq(order) ? 2 : 1]);
  }

  std::vector<Enclosure> operands(const Expression& node) const {
    std::vector<Enclosure> values;
    values.reserve(node.operands.size());
    for (const Expression& operand : node.operands) {
      values.push_back((*this)(operand));
    }
    return values;
  }

  std::size_t subscript(const Expression& element) const {
    const Enclosure value = (*this)(element.operands[0]);
    const std::optional<Bits> position = to_whole_number(value, /*saturate=*/true);
    const std::size_t count = inputs[element.argument].size();
    if (!position || *position >= count) {
      throw ExpressionError{fmt::format("column {0}: element {1} reads {2}[{3}], but '{2}' has {4}",
                                        element.column, index, element.text, roughly(value),
                                        counted(count, "element"))};
    }
    return *position;
  }
};

struct Element {
  Bits bits;
  ExactValue exact;
};

Element evaluate_element(const Evaluator& evaluator, const Expression& expression,
                         ScalarType type) {
  const Enclosure value = evaluator(expression);
  if (is_float(type)) {
    const double rounded = round_to_float(evaluator.arithmetic, value, type);
    return {from_double(type, rounded), locate(value, type, rounded)};
  }
  const std::optional<Bits> whole = to_whole_number(value);
  if (!whole) {
    throw ExpressionError{
        fmt::format("element {} is {}, but {} needs a whole number; use trunc, floor or rint",
                    evaluator.index, roughly(value), name_of(type))};
  }
  return {*whole & all_bits(type)};
}

}  // namespace

Enclosure enclose(const Expression& expression, const Arithmetic& arithmetic,
                  std::span<const Buffer> inputs, std::size_t index) {
  return Evaluator{arithmetic, inputs, index}(expression);
}

ExpectedBuffer evaluate_expression(const Expression& expression, std::span<const Buffer> inputs,
                                   ScalarType type, std::size_t count) {
  ExpectedBuffer result{.values = Buffer::filled(type, count), .is_output = true};
  const ScalarType float_type = is_float(type) ? type : ScalarType::f64;
  for (std::size_t index = 0; index < count; ++index) {
    throw_if_interrupted();
    const auto element = with_enough_precision(float_type, [&](const Arithmetic& arithmetic) {
      return evaluate_element({arithmetic, inputs, index}, expression, type);
    });
    if (!element) {
      throw ExpressionError{
          fmt::format("element {} is not settled by {} bits of precision; rewrite the expression "
                      "with smaller intermediate values",
                      index, precisions.back())};
    }
    result.values.set(index, element->bits);
    if (is_float(type)) {
      result.exact.push_back(element->exact);
    }
  }
  return result;
}

}  // namespace kerndiff
