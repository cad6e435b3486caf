#include "reference/fast/node.hpp"

#include <algorithm>
#include <cfloat>
#include <numbers>

#include "reference/exact/functions.hpp"
#include "reference/fast/loops.hpp"

namespace kerndiff::fast {
namespace {

using Kind = Expression::Kind;

Estimate constant(const Expression& expression) {
  if (expression.kind == Kind::pi) {
    return {std::numbers::pi, std::numbers::pi * DBL_EPSILON};
  }
  Real number(DBL_MANT_DIG);
  const bool exact = mpfr_strtofr(number, expression.text.c_str(), nullptr, 0, MPFR_RNDN) == 0;
  const double value = mpfr_get_d(number, MPFR_RNDN);
  if (std::isnormal(value)) {
    return {value, exact ? 0 : value * DBL_EPSILON};
  }
  return {value, exact && mpfr_zero_p(number) ? 0 : infinity};
}

}  // namespace

std::optional<Node> compile(const Expression& expression, Instructions instructions,
                            bool is_result) {
  Node node{expression.kind, expression.argument, expression.comparison, is_result};
  if (node.kind == Kind::index) {
    return std::nullopt;
  }
  if (node.kind == Kind::element) {
    node.is_exact = true;
    return node;
  }
  node.scratch = std::make_unique<Estimates>();
  if (node.kind == Kind::literal || node.kind == Kind::pi) {
    const Estimate estimate = constant(expression);
    node.scratch->values.fill(estimate.value);
    node.scratch->radii.fill(estimate.radius);
    node.is_exact = estimate.radius == 0 && is_tame(estimate.value);
  } else if (node.kind == Kind::call) {
    const std::string_view name = expression.function->name;
    node.method = Method::find(name, instructions);
    if (!node.method) {
      return std::nullopt;
    }
    node.keeps_radius = name == "unary -" || name == "fabs" || name == "abs";
    node.reads_sign = name == "signbit" || name == "copysign";
  }
  for (const Expression& operand : expression.operands) {
    const bool is_branch = node.kind == Kind::choice && !node.operands.empty();
    std::optional<Node> compiled =
        compile(operand, instructions, is_result && (node.keeps_radius || is_branch));
    if (!compiled) {
      return std::nullopt;
    }
    node.operands.push_back(std::move(*compiled));
  }
  node.operand_values.resize(node.operands.size());
  return node;
}

std::size_t arguments_of(const Node& node) {
  std::size_t count = node.kind == Kind::element ? node.argument + 1 : 0;
  for (const Node& operand : node.operands) {
    count = std::max(count, arguments_of(operand));
  }
  return count;
}

}  // namespace kerndiff::fast
