#pragma once

#include <cstddef>
#include <span>
#include <string_view>

#include "harness/model/scalar.hpp"
#include "reference/exact/real.hpp"

namespace kerndiff {

/// Thrown where the present precision cannot settle a value.
struct Undecided {};

/// Where the true value lies, seen from a computed one. It is less than a last place away.
enum class Side { exact, below, above, either };

struct Call {
  mpfr_ptr result;
  Operands operands;
  /// The float type whose neighbours nextafter steps to.
  ScalarType type;
};

/// An operator or a CUDA math function on real numbers, with C's infinities, NaN and signed zeros.
struct MathFunction {
  enum class Shape {
    /// It only rises or only falls with each operand, as long as none changes its sign.
    monotonic,
    /// That holds only over short stretches.
    wavy,
  };

  static constexpr std::size_t any_arity = 0;

  /// An operator's symbol, or the name of the double-precision function.
  std::string_view name;
  std::size_t arity;
  Side (*compute)(const Call&);
  Shape shape = Shape::monotonic;
};

std::span<const MathFunction> math_functions();

/// Null if there is no such function.
const MathFunction* find_function(std::string_view name);

}  // namespace kerndiff
