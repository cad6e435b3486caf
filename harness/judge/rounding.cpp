#include "harness/judge/rounding.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "harness/judge/distance.hpp"

namespace kerndiff {
namespace {

/// Up to here a miss is stated in ULPs. Beyond, it comes from cancellation.
constexpr std::uint64_t few_ulps = 16;

struct Gap {
  std::uint64_t ulp = 0;
  /// Infinite if a NaN or an infinity stands against anything else.
  double absolute = 0;
  /// The largest finite expected magnitude.
  double scale = 0;
};

double finite_magnitude(ScalarType type, Bits bits) {
  const double magnitude = std::fabs(to_double(type, bits));
  return std::isfinite(magnitude) ? magnitude : 0;
}

Gap measure(const Buffer& got, const ExpectedBuffer& expected) {
  Gap gap;
  for (std::size_t index = 0; index < got.size(); ++index) {
    const Bits want = expected.values[index];
    if (expected.is_written(index)) {
      gap.scale = std::max(gap.scale, finite_magnitude(got.type, want));
    }
    if (!same_value(got.type, got[index], want)) {
      const double error = absolute_error(got.type, got[index], want);
      gap.absolute = std::isfinite(error) ? std::max(gap.absolute, error) : INFINITY;
      gap.ulp = std::max(gap.ulp, ulp_distance(got.type, got[index], want).value_or(0));
    }
  }
  return gap;
}

double half_the_digits(ScalarType type, double scale) {
  return std::ldexp(scale, -(format_of(type).fraction_bits + 1) / 2);
}

}  // namespace

std::string suggest_tolerance(const Tolerance& missed, const Buffer& got,
                              const ExpectedBuffer& expected) {
  if (!is_float(got.type) || missed.kind == Tolerance::Kind::sum) {
    return {};
  }
  const Gap gap = measure(got, expected);
  if (gap.ulp == 0 || std::isinf(gap.absolute)) {
    return {};
  }
  if (gap.ulp <= few_ulps && missed.absolute == 0) {
    return fmt::format(R"({{"ulp": {}}})", gap.ulp);
  }
  if (gap.ulp > few_ulps && gap.absolute > half_the_digits(got.type, gap.scale)) {
    return {};
  }
  // Two digits, with enough added that rounding to them cannot go below the error.
  return fmt::format(R"({{"abs": {:.1e}}})", gap.absolute * 1.06);
}

bool is_off_by_rounding(const Buffer& got, const ExpectedBuffer& expected,
                        std::span<const Buffer> inputs) {
  if (!is_float(got.type)) {
    return false;
  }
  double largest = 0;
  for (const Buffer& input : inputs) {
    for (std::size_t index = 0; index < input.size(); ++index) {
      largest = std::max(largest, finite_magnitude(input.type, input[index]));
    }
  }
  // A product that overflows when it is rounded can make any difference at all.
  const double product = largest * largest;
  if (std::isinf(to_double(got.type, from_double(got.type, product)))) {
    return true;
  }
  const Gap gap = measure(got, expected);
  return gap.absolute <= half_the_digits(got.type, std::max({gap.scale, largest, product}));
}

}  // namespace kerndiff
