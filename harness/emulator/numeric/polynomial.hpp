#pragma once

// Polynomials that the compiler derives from Taylor series, so that no coefficient is typed in.

#include <array>
#include <cmath>
#include <cstddef>

namespace kerndiff::emulator {

/// Coefficients, from the constant term up.
template <std::size_t terms>
using Polynomial = std::array<double, terms>;

/// Chebyshev economisation of the series in x whose nth coefficient is `coefficient(n)`: nearly the
/// best polynomial of its length from -`radius` to `radius`. A `stride` of 2 is for an even series,
/// and gives a polynomial in the square of x.
template <std::size_t terms, std::size_t stride = 1, class Coefficient>
consteval Polynomial<terms> economised(long double radius, Coefficient coefficient) {
  constexpr std::size_t series_terms = 32;
  std::array<long double, series_terms> series{};
  for (std::size_t power = 0; power < series_terms; power += stride) {
    series[power] = coefficient(power);
  }
  // Each top term goes by subtracting the Chebyshev polynomial that starts with it.
  for (std::size_t degree = series_terms - 1; degree > (terms - 1) * stride; --degree) {
    long double term = series[degree];
    for (std::size_t power = degree, index = 1; power >= 2; power -= 2, ++index) {
      term *= -radius * radius * static_cast<long double>(power * (power - 1)) /
              static_cast<long double>(4 * index * (degree - index));
      series[power - 2] -= term;
    }
  }
  Polynomial<terms> result{};
  for (std::size_t index = 0; index < terms; ++index) {
    result[index] = static_cast<double>(series[index * stride]);
  }
  return result;
}

/// Horner's rule, as a recursion: a loop here would keep the loop over lanes from being vectorised.
template <std::size_t first = 0, std::size_t terms>
double value_at(double x, const Polynomial<terms>& polynomial) {
  if constexpr (first + 1 == terms) {
    return polynomial[first];
  } else {
    return std::fma(value_at<first + 1>(x, polynomial), x, polynomial[first]);
  }
}

}  // namespace kerndiff::emulator
