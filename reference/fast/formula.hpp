#pragma once

#include <span>
#include <string_view>

#include "reference/fast/estimator.hpp"

namespace kerndiff::fast {

/// One call of a function, on operands that are taken to be exact and tame.
struct Block {
  std::span<const double* const> operands;
  std::size_t count;
  double* values;
  double* radii;
  /// The float type whose neighbours nextafter steps to.
  ScalarType type;
  /// Arithmetic rounds a result to odd, and what a further step will use to nearest.
  bool is_result;
};

using Kernel = void (*)(const Block&);

/// Indexed by Instructions.
using Kernels = std::array<Kernel, 2>;

/// The fast tier's counterpart of the MathFunction of the same name.
struct Formula {
  std::string_view name;
  Kernels kernels;
  /// Whether a zero or an infinity with radius 0 may stand for a number beyond double's range.
  bool saturates = false;
};

/// Operators, and functions whose results a double holds.
std::span<const Formula> arithmetic_formulas();

/// Roots, powers, logarithms, and circular and hyperbolic functions.
std::span<const Formula> elementary_formulas();

/// Error, gamma and Bessel functions.
std::span<const Formula> special_formulas();

}  // namespace kerndiff::fast
