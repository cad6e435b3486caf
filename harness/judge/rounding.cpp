#include "harness/judge/rounding.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "harness/judge/distance.hpp"

namespace kerndiff {
namespace {

/// Rounding a bound to the two digits that are shown must not take it below the error.
constexpr double room_to_round = 1.06;

/// The largest errors of a buffer.
struct Gap {
  std::uint64_t ulp = 0;
  /// Infinite if a NaN or an infinity stands against anything else.
  double absolute = 0;
  /// Of the elements that have half their digits right.
  double relative = 0;
  /// The absolute error of the others.
  double cancelled = 0;
};

Gap measure_gap(const Buffer& got, const ExpectedBuffer& expected, int half_digits) {
  Gap gap;
  for (std::size_t index = 0; index < got.size(); ++index) {
    const Bits want = expected.values[index];
    if (same_value(got.type, got[index], want)) {
      continue;
    }
    const double error = absolute_error(got.type, got[index], want);
    const double size = std::fabs(to_double(got.type, want));
    gap.absolute = std::isfinite(error) ? std::max(gap.absolute, error) : INFINITY;
    gap.ulp = std::max(gap.ulp, ulp_distance(got.type, got[index], want).value_or(0));
    if (error < std::ldexp(size, -half_digits)) {
      gap.relative = std::max(gap.relative, error / size);
    } else {
      gap.cancelled = std::max(gap.cancelled, error);
    }
  }
  return gap;
}

/// Those of the expected values that are finite and not zero, in rising order.
std::vector<double> sorted_magnitudes(const ExpectedBuffer& expected) {
  std::vector<double> magnitudes;
  for (std::size_t index = 0; index < expected.values.size(); ++index) {
    const double size = std::fabs(to_double(expected.values.type, expected.values[index]));
    if (expected.is_written(index) && std::isfinite(size) && size > 0) {
      magnitudes.push_back(size);
    }
  }
  std::ranges::sort(magnitudes);
  return magnitudes;
}

}  // namespace

std::string suggest_tolerance(const Rule& missed, const Buffer& got,
                              const ExpectedBuffer& expected) {
  if (!is_float(got.type) || missed.has_terms()) {
    return {};
  }
  const int half_digits = (format_of(got.type).fraction_bits + 1) / 2;
  const Gap gap = measure_gap(got, expected, half_digits);
  if (gap.ulp == 0 || std::isinf(gap.absolute)) {
    return {};
  }
  const std::vector<double> magnitudes = sorted_magnitudes(expected);
  if (magnitudes.empty()) {
    return {};
  }
  const double median = magnitudes[magnitudes.size() / 2];
  // Among subnormals, a few steps may be all of a value.
  const bool is_few_steps = gap.ulp <= (std::uint64_t{1} << std::min(half_digits, 12)) &&
                            gap.ulp < from_double(got.type, median) / 2;
  if (is_few_steps && missed.tolerance.absolute == 0) {
    return fmt::format(R"({{"ulp": {}}})", gap.ulp);
  }
  // Nine in ten elements must also stay clear of the bound, so that losing one would show.
  const double widest =
      std::min(std::ldexp(median, -half_digits), magnitudes[magnitudes.size() / 10] / 16);
  if (gap.absolute <= widest && (gap.cancelled > 0 || missed.tolerance.absolute > 0)) {
    return fmt::format(R"({{"abs": {:.1e}}})", gap.absolute * room_to_round);
  }
  if (gap.cancelled == 0) {
    return fmt::format(R"({{"rel": {:.1e}}})", gap.relative * room_to_round);
  }
  return gap.cancelled > widest
             ? ""
             : fmt::format(R"({{"abs": {:.1e}, "rel": {:.1e}}})", gap.cancelled * room_to_round,
                           gap.relative * room_to_round);
}

}  // namespace kerndiff
