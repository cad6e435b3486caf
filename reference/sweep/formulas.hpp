#pragma once

#include <optional>

#include "harness/model/sweep.hpp"
#include "reference/exact/expression.hpp"

namespace kerndiff {

/// Throws "FILE: KEY: column N: CAUSE".
Expression parse_formula(const Formula& formula, const Sweep& sweep);

/// The value of an expression that reads no operand, to about a double's precision.
std::optional<double> constant_value(const Expression& expression);

/// Whether it calls nothing but operators, sqrt and fma.
bool is_arithmetic(const Expression& expression);

/// Throws in the same way for the first bad expression or limit. It evaluates no reference.
void check_formulas(const Sweep& sweep);

}  // namespace kerndiff
