#pragma once

#include <cmath>
#include <limits>
#include <type_traits>
#include <utility>

#include "reference/fast/formula.hpp"

// Turns functions of numbers into loops over blocks. The compiler vectorises those that have no
// calls and choose only between values, so conditions here are joined with & and |.

namespace kerndiff::fast {

inline constexpr double infinity = std::numeric_limits<double>::infinity();
inline constexpr double not_a_number = std::numeric_limits<double>::quiet_NaN();

/// The radius of an ordinary function, relative to its value: 256 to 512 last places.
/// It is measured, not proved. With SLEEF 3.5.1 and glibc 2.36, no error among 65,536 seeded inputs
/// for each function and path used more than 0.07 of its radius.
inline constexpr double margin = 0x1p-44;

/// Smaller results become zeros, long before subnormal doubles would lose bits.
inline constexpr double negligible = 0x1p-1000;

struct Estimate {
  double value;
  double radius = 0;
};

/// For a function that is right to a few last places, even next to its zeros.
inline Estimate within_margin(double value) {
  const double kept = std::fabs(value) < negligible ? std::copysign(0.0, value) : value;
  const double size = std::fabs(kept);
  return {kept, size < infinity ? size * margin : 0};
}

/// Gives the values that a block already holds their radii.
inline void add_margins(const Block& block) {
  const std::size_t count = block.count;
  double* __restrict values = block.values;
  double* __restrict radii = block.radii;
  for (std::size_t index = 0; index < count; ++index) {
    const Estimate estimate = within_margin(values[index]);
    values[index] = estimate.value;
    radii[index] = estimate.radius;
  }
}

/// Whether products of such numbers, and their rounding errors, stay within double's range.
inline bool is_tame(double value) {
  const double size = std::fabs(value);
  return !(((size > 0) & (size < 0x1p-300)) | ((size > 0x1p300) & (size < infinity)));
}

/// A function, compiled once for each of the Instructions.
template <auto Function, class = std::decay_t<decltype(Function)>>
struct Compiled;

template <auto Function, class... Parameters>
struct Compiled<Function, void (*)(Parameters...)> {
  [[gnu::flatten]] static void portable(Parameters... arguments) { Function(arguments...); }
#ifdef __x86_64__
  [[gnu::target("avx2,fma")]]
#endif
  [[gnu::flatten]] static void
  avx2(Parameters... arguments) {
    Function(arguments...);
  }
  static constexpr std::array versions{portable, avx2};
};

template <auto Function>
void run_on(Instructions instructions, const auto&... arguments) {
  Compiled<Function>::versions[static_cast<std::size_t>(instructions)](arguments...);
}

template <class Result, class... Parameters>
constexpr std::size_t arity_of(Result (*)(Parameters...)) {
  return sizeof...(Parameters);
}

/// Stores finish(Function(operands...)) for each element.
template <auto Function>
void for_each_element(const Block& block, const auto& finish) {
  const auto loop = [&finish, count = block.count](double* __restrict values,
                                                   double* __restrict radii, auto... operands) {
    for (std::size_t index = 0; index < count; ++index) {
      const Estimate estimate = finish(Function(operands[index]...));
      values[index] = estimate.value;
      radii[index] = estimate.radius;
    }
  };
  [&]<std::size_t... Position>(std::index_sequence<Position...>) {
    loop(block.values, block.radii, block.operands[Position]...);
  }(std::make_index_sequence<arity_of(Function)>{});
}

/// The function gives an Estimate, or a double that is exact.
template <auto Function>
void as_stated(const Block& block) {
  for_each_element<Function>(block, [](auto result) { return Estimate{result}; });
}

template <auto Function>
void with_margin(const Block& block) {
  for_each_element<Function>(block, [](double value) { return within_margin(value); });
}

template <auto Function>
inline constexpr Kernels stated = Compiled<as_stated<Function>>::versions;

/// The function is right to a few last places. The pointer's type picks among overloads.
template <double (*Function)(double)>
inline constexpr Kernels unary = Compiled<with_margin<Function>>::versions;

template <double (*Function)(double, double)>
inline constexpr Kernels binary = Compiled<with_margin<Function>>::versions;

}  // namespace kerndiff::fast
