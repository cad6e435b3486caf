#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <numbers>

#include "harness/emulator/numeric/float_format.hpp"
#include "harness/emulator/settings.hpp"

namespace kerndiff::emulator {

/// How far PTX lets an approximate result be from the true one: the largest of three measures.
struct ErrorLimit {
  double ulps = 0;
  double relative = 0;
  double absolute = 0;
  /// For sine and cosine, the absolute limit beyond one turn.
  double absolute_for_large_input = 0;

  /// Moves a result by the whole limit. What PTX fixes stays as it is: the results for zeros,
  /// infinities and NaNs, and results that are not finite.
  std::uint64_t biased(Bias direction, const FloatFormat& format, std::uint64_t result,
                       double input) const {
    const double value = format.decode(result);
    if (direction == Bias::nearest || input == 0 || !std::isfinite(input) ||
        !std::isfinite(value)) {
      return result;
    }
    const double magnitude = std::abs(value);
    const double ulp = value == 0 ? 0 : magnitude - format.decode(format.magnitude(result) - 1);
    const bool is_large = std::abs(input) > 2 * std::numbers::pi;
    const double error = std::max(
        {ulps * ulp, relative * magnitude, absolute, is_large ? absolute_for_large_input : 0});
    if (error == 0) {
      return result;
    }
    return format.encode(direction == Bias::high ? value + error : value - error,
                         Rounding::nearest_even);
  }
};

/// From the PTX manual's sections on the instructions.
namespace limit {

inline constexpr ErrorLimit one_ulp{.ulps = 1};
inline constexpr ErrorLimit two_ulps{.ulps = 2};
inline constexpr ErrorLimit square_root{.relative = 0x1p-23};
inline constexpr ErrorLimit reciprocal_root{.relative = 1.2776e-7};  // 2^-22.9
inline constexpr ErrorLimit logarithm{.relative = 0x1p-22, .absolute = 0x1p-22};
inline constexpr ErrorLimit sine{.absolute = 6.743e-7,                   // 2^-20.5
                                 .absolute_for_large_input = 3.757e-5};  // 2^-14.7
inline constexpr ErrorLimit tanh{.relative = 0x1p-11};
inline constexpr ErrorLimit f16_exp2{.relative = 1.0466e-3};  // 2^-9.9
inline constexpr ErrorLimit f16_tanh{.absolute = 4.927e-4};   // 2^-10.987
inline constexpr ErrorLimit bf16_exp2{.relative = 0x1p-7};
inline constexpr ErrorLimit bf16_tanh{.absolute = 0x1p-8};
/// The manual has no figure for the f64 seeds. This is one unit of their last place.
inline constexpr ErrorLimit seed{.ulps = 0x1p32};

}  // namespace limit
}  // namespace kerndiff::emulator
