#pragma once

#include <optional>
#include <span>
#include <string_view>

#include "reference/fast/estimator.hpp"
#include "reference/fast/sleef.hpp"

namespace kerndiff::fast {

/// One call of a function, on operands that are taken to be exact and tame.
struct Block {
  std::span<const double* const> operands;
  std::size_t count;
  double* values;
  double* radii;
  /// The float type whose neighbours nextafter steps to.
  ScalarType type = ScalarType::f32;
  /// Arithmetic rounds a result to odd, and what a further step will use to nearest.
  bool is_result = true;
};

using Kernel = void (*)(const Block&);

/// Indexed by Instructions.
using Kernels = std::array<Kernel, 2>;

struct Run;

/// Fills in a whole run for less than its elements cost one by one, or returns false.
using Shortcut = bool (*)(const Run&);

enum class Range {
  bounded,
  /// A zero or an infinity with radius 0 may stand for a number beyond double's range.
  saturating,
};

/// The fast tier's counterpart of the MathFunction of the same name.
struct Formula {
  std::string_view name;
  Kernels kernels;
  Shortcut shortcut = nullptr;
  Range range = Range::bounded;
};

/// Operators, and functions whose results a double holds.
std::span<const Formula> arithmetic_formulas();

/// Roots, powers, logarithms, and circular and hyperbolic functions.
std::span<const Formula> elementary_formulas();

/// Error and gamma functions.
std::span<const Formula> special_formulas();

std::span<const Formula> bessel_formulas();

/// A formula, bound to the quickest code that some instructions allow.
struct Method {
  const Formula* formula;
  Instructions instructions;
  /// Takes the place of the formula's kernel, unless it is null.
  SleefRoutine routine;

  static std::optional<Method> find(std::string_view name, Instructions instructions);

  void operator()(const Block& block) const;
};

}  // namespace kerndiff::fast
