#include "reference/sweep/formulas.hpp"

#include <algorithm>
#include <cmath>

#include "harness/support/error.hpp"
#include "reference/exact/functions.hpp"
#include "reference/fast/estimator.hpp"

namespace kerndiff {
namespace {

using Kind = Expression::Kind;

template <class Predicate>
bool has_node(const Expression& node, const Predicate& holds) {
  return holds(node) || std::ranges::any_of(node.operands, [&](const Expression& operand) {
           return has_node(operand, holds);
         });
}

bool looks_beyond_its_input(const Expression& node) {
  return node.kind == Kind::index || (node.kind == Kind::element && node.operands[0].text != "0");
}

/// Bounds are worked out in double precision alone.
Expression parse_estimable(const Formula& formula, const Sweep& sweep) {
  Expression expression = parse_formula(formula, sweep);
  if (!Estimator::of(expression)) {
    throw Error("{}: a function here can only be used in a reference", formula.place);
  }
  return expression;
}

void check_limit(const Bound& bound, const Sweep& sweep) {
  const std::optional<double> limit = constant_value(parse_estimable(bound.limit, sweep));
  if (limit && (!std::isfinite(*limit) || *limit < 0)) {
    throw Error("{}: must be finite and not negative, but is {}", bound.limit.place, *limit);
  }
  if (limit && bound.kind == Bound::Kind::ulp && *limit != std::floor(*limit)) {
    throw Error("{}: must be a whole number of steps from the correctly rounded value, not {}",
                bound.limit.place, *limit);
  }
}

}  // namespace

Expression parse_formula(const Formula& formula, const Sweep& sweep) {
  std::vector<BufferSpec> arguments;
  for (const Operand& operand : sweep.operands) {
    arguments.push_back({.name = operand.name, .count = 1, .input = Generator{}});
  }
  try {
    // With another length than the operands', each is read at a literal 0.
    Expression expression = parse_expression(formula.text, arguments, 2);
    if (has_node(expression, looks_beyond_its_input)) {
      throw Error("{}: a function's operands have no index", formula.place);
    }
    return expression;
  } catch (const ExpressionError& error) {
    throw Error("{}: {}", formula.place, error.message);
  }
}

std::optional<double> constant_value(const Expression& expression) {
  if (has_node(expression, [](const Expression& node) { return node.kind == Kind::element; })) {
    return std::nullopt;
  }
  Estimates estimates;
  Estimator::of(expression).value().estimate({}, 1, estimates);
  return estimates.values[0];
}

bool is_arithmetic(const Expression& expression) {
  return !has_node(expression, [](const Expression& node) {
    const std::string_view name = node.kind == Kind::call ? node.function->name : "+";
    return name.size() > 1 && name != "unary -" && name != "sqrt" && name != "fma";
  });
}

void check_formulas(const Sweep& sweep) {
  for (const SweepOutput& output : sweep.outputs) {
    parse_formula(output.reference, sweep);
    for (const Bound& bound : output.bounds) {
      if (!bound.where.text.empty()) {
        parse_estimable(bound.where, sweep);
      }
      if (!bound.limit.text.empty()) {
        check_limit(bound, sweep);
      }
    }
  }
}

}  // namespace kerndiff
