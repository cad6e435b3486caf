#pragma once

// The stand-in for the GPU's special-function unit, from which every approximate instruction is
// built. It has the real unit's interface: subnormals are read as zero and never returned, except
// by tanh, and angles are in turns. It does not have its bits: these are the floats nearest to the
// true values, well inside the limits that PTX documents.

#include <cmath>
#include <limits>
#include <numbers>

namespace kerndiff::emulator::special_function_unit {

namespace detail {

inline float flush(float x) {
  return std::abs(x) < std::numeric_limits<float>::min() ? std::copysign(0.0F, x) : x;
}

inline double read(float x) {
  return flush(x);
}

inline float write(double value) {
  return flush(static_cast<float>(value));
}

/// Reflected into the first quarter turn, so that half turns give exactly zero.
inline double sine_of_turns(double turns) {
  const double fraction = std::remainder(turns, 1.0);
  const double reflected =
      std::abs(fraction) > 0.25 ? std::copysign(0.5, fraction) - fraction : fraction;
  return std::sin(2 * std::numbers::pi * reflected);
}

}  // namespace detail

inline float reciprocal(float x) {
  return detail::write(1 / detail::read(x));
}

inline float square_root(float x) {
  return detail::write(std::sqrt(detail::read(x)));
}

inline float reciprocal_square_root(float x) {
  return detail::write(1 / std::sqrt(detail::read(x)));
}

inline float exp2(float x) {
  return detail::write(std::exp2(detail::read(x)));
}

inline float log2(float x) {
  return detail::write(std::log2(detail::read(x)));
}

inline float sine(float turns) {
  return detail::write(detail::sine_of_turns(detail::read(turns)));
}

inline float cosine(float turns) {
  return detail::write(detail::sine_of_turns(std::remainder(detail::read(turns), 1.0) + 0.25));
}

inline float tanh(float x) {
  return static_cast<float>(std::tanh(double{x}));
}

}  // namespace kerndiff::emulator::special_function_unit
