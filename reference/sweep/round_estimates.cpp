#include "reference/sweep/round_estimates.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include "harness/model/truth.hpp"
#include "harness/support/vectorised.hpp"

namespace kerndiff {
namespace {

constexpr Bits exponent_field = Bits{0x7ff} << 52;
constexpr double infinity = std::numeric_limits<double>::infinity();
/// Adding it to a smaller magnitude rounds that to a whole number, which the low bits then hold.
constexpr double whole_numbers = 0x1p52;

Bits bits_of(double value) {
  return std::bit_cast<Bits>(value);
}

// Unlike std::min and std::max, these become one instruction. A NaN on the left gives the right.
double lower(double left, double right) {
  return left < right ? left : right;
}

double higher(double left, double right) {
  return left > right ? left : right;
}

/// A float type of at most 32 bits, as seen from a double.
struct Grid {
  explicit Grid(ScalarType type)
      : fraction_bits(format_of(type).fraction_bits),
        lowest_binade(std::ldexp(1.0, format_of(type).min_exponent())),
        highest_binade(std::ldexp(1.0, format_of(type).max_exponent)),
        overflow(std::ldexp(2.0, fraction_bits)),
        nan(canonical_nan(type)) {}

  /// The power of two at the start of a magnitude's binade, within the type's.
  double binade_of(double magnitude) const {
    const auto binade = std::bit_cast<double>(bits_of(magnitude) & exponent_field);
    return lower(higher(binade, lowest_binade), highest_binade);
  }

  double steps_per_unit(double binade) const {
    return std::bit_cast<double>((Bits(2 * 1023 + fraction_bits) << 52) - bits_of(binade));
  }

  /// A magnitude's bits are these plus its steps, which carry into the exponent as they should.
  Bits bits_before(double binade) const {
    return (bits_of(binade) - bits_of(lowest_binade)) >> (52 - fraction_bits);
  }

  int fraction_bits;
  double lowest_binade;
  double highest_binade;
  /// The steps of infinity in the highest binade.
  double overflow;
  Bits nan;
};

template <class Word, bool is_nearest>
bool round_anywhere(const Estimates& estimates, std::size_t count, Direction direction,
                    const Grid grid, Word* want, float* offsets) {
  const double outward_sign = direction == Direction::up     ? 1
                              : direction == Direction::down ? -1
                                                             : 0;
  Bits any_doubt = 0;
#pragma omp simd reduction(| : any_doubt)
  for (std::size_t index = 0; index < count; ++index) {
    const double value = estimates.values[index];
    const double radius = estimates.radii[index];
    const double magnitude = std::fabs(value);
    const double binade = grid.binade_of(magnitude);
    const double scale = grid.steps_per_unit(binade);
    const double steps = magnitude * scale;
    const double within = lower(steps, grid.overflow);
    double whole = within + whole_numbers - whole_numbers;
    double room = 0.5 - std::fabs(within - whole);
    if constexpr (!is_nearest) {
      room = std::fabs(within - whole);
      const double inward = lower(whole - (whole > within ? 1 : 0), grid.overflow - 1);
      const double outward = whole + (whole < within ? 1 : 0);
      whole = ((value * outward_sign > 0) | (magnitude == infinity)) ? outward : inward;
    }
    const double slack = radius * scale;
    const bool is_safe = ((slack < lower(room, offset_margin)) & (radius < magnitude)) |
                         (steps - slack > 2 * grid.overflow);
    const bool is_doubtful = (radius > 0) & !is_safe;
    any_doubt |= is_doubtful ? 1 : 0;

    double offset = lower(steps - whole, greatest_offset);
    offset = std::copysign(higher(std::fabs(offset), least_offset), offset);
    offset = (((steps == whole) & (radius == 0)) | !(magnitude < infinity)) ? 0 : offset;
    offsets[index] = static_cast<float>(is_doubtful ? unsettled : offset);

    const Bits sign = bits_of(value) >> 63 << (8 * sizeof(Word) - 1);
    const Bits bits = sign | (grid.bits_before(binade) + bits_of(whole + whole_numbers));
    want[index] = static_cast<Word>(std::isnan(value) ? grid.nan : bits);
  }
  return any_doubt != 0;
}

/// The common block of a run: one sign, one binade and nothing in doubt. False, with anything
/// written, if the block is not like that.
template <class Word>
bool round_in_one_binade(const Estimates& estimates, std::size_t count, const Grid grid, Word* want,
                         float* offsets) {
  const double first = estimates.values[0];
  const double last = estimates.values[count - 1];
  const double binade = grid.binade_of(std::fabs(first));
  const double scale = std::copysign(grid.steps_per_unit(binade), first);
  // Many functions hug 1 for most floats. So close, it is no matter whose ULP an offset is in.
  constexpr double hair = 0x1p-20;
  const double lowest = binade == grid.lowest_binade ? offset_margin : grid.overflow / 2 - hair;
  const double highest = grid.overflow + hair;
  const auto is_inside = [&](double steps) { return (steps >= lowest) & (steps <= highest); };
  if (!is_inside(first * scale) || !is_inside(last * scale)) {
    return false;
  }
  const Bits sign = bits_of(first) >> 63 << (8 * sizeof(Word) - 1);
  const auto start = static_cast<Word>(sign | grid.bits_before(binade));
  const double radius_scale = std::fabs(scale);
  Bits all_fit = ~Bits{0};
#pragma omp simd reduction(& : all_fit)
  for (std::size_t index = 0; index < count; ++index) {
    const double steps = estimates.values[index] * scale;
    const double slack = estimates.radii[index] * radius_scale;
    const double shifted = steps + whole_numbers;
    const double offset = steps - (shifted - whole_numbers);
    const bool is_safe = slack < lower(0.5 - std::fabs(offset), offset_margin);
    all_fit &= (is_inside(steps) & is_safe) ? ~Bits{0} : 0;
    want[index] = static_cast<Word>(start + bits_of(shifted));
    offsets[index] = static_cast<float>(offset + (slack != 0 ? least_offset : 0));
  }
  return all_fit != 0;
}

bool round_integers(const Estimates& estimates, std::size_t count, Column want, float* offsets) {
  const auto lowest = static_cast<double>(lowest_integer(want.type));
  const auto beyond = static_cast<double>(highest_integer(want.type) + 1);
  bool any_doubt = false;
  for (std::size_t index = 0; index < count; ++index) {
    const double value = estimates.values[index];
    const bool fits = value >= lowest && value < beyond;
    const bool is_doubtful = estimates.radii[index] != 0 || (fits && value != std::trunc(value));
    const Bits magnitude = fits ? static_cast<Bits>(std::fabs(value)) : 0;
    want.set(index, value < 0 ? -magnitude : magnitude);
    offsets[index] = fits ? 0 : NAN;
    if (is_doubtful) {
      offsets[index] = unsettled;
      any_doubt = true;
    }
  }
  return any_doubt;
}

bool round_doubles(const Estimates& estimates, std::size_t count, Column want, float* offsets) {
  bool any_doubt = false;
  for (std::size_t index = 0; index < count; ++index) {
    const double value = estimates.values[index];
    want.set(index, std::isnan(value) ? canonical_nan(want.type) : bits_of(value));
    offsets[index] = estimates.radii[index] == 0 ? 0 : unsettled;
    any_doubt = any_doubt || estimates.radii[index] != 0;
  }
  return any_doubt;
}

template <class Word>
bool round_floats(const Estimates& estimates, std::size_t count, Direction direction,
                  const Grid& grid, Word* want, float* offsets) {
  if (direction != Direction::nearest) {
    return round_anywhere<Word, false>(estimates, count, direction, grid, want, offsets);
  }
  return !round_in_one_binade(estimates, count, grid, want, offsets) &&
         round_anywhere<Word, true>(estimates, count, direction, grid, want, offsets);
}

KERNDIFF_VECTORISED void repeat_first(std::size_t count, Column want, float* offsets) {
  with_word_of(want.type, [&]<class Word>(Word) {
    std::fill_n(want.as<Word>(), count, Word{*want.as<Word>()});
  });
  std::fill_n(offsets, count, float{offsets[0]});
}

KERNDIFF_VECTORISED bool round_block(const Estimates& estimates, std::size_t count,
                                     Direction direction, Column want, float* offsets) {
  if (!is_float(want.type)) {
    return round_integers(estimates, count, want, offsets);
  }
  if (want.type == ScalarType::f64) {
    return round_doubles(estimates, count, want, offsets);
  }
  const Grid grid(want.type);
  return want.type == ScalarType::f32
             ? round_floats(estimates, count, direction, grid, want.as<std::uint32_t>(), offsets)
             : round_floats(estimates, count, direction, grid, want.as<std::uint16_t>(), offsets);
}

KERNDIFF_VECTORISED float largest_offset(Column want, const float* offsets, std::size_t count) {
  return with_word_of(want.type, [&]<class Word>(Word) {
    const bool can_overflow = is_float(want.type);
    const auto overflow =
        static_cast<Word>(can_overflow ? format_of(want.type).infinity() << 1 : 1);
    const Word* const words = want.as<Word>();
    // As integers, floats that are not negative keep their order, and a NaN is the greatest.
    std::int32_t largest = 0;
    for (std::size_t index = 0; index < count; ++index) {
      const bool overflows =
          (static_cast<Word>(words[index] << 1) == overflow) | (offsets[index] >= 1);
      largest = std::max(
          largest, std::bit_cast<std::int32_t>(std::fabs(offsets[index])) & (overflows ? 0 : -1));
    }
    return std::bit_cast<float>(largest);
  });
}

}  // namespace

float least_error(Column want, const float* offsets, std::size_t count) {
  return largest_offset(want, offsets, count);
}

bool round_estimates(const Estimates& estimates, std::size_t count, Direction direction,
                     Column want, float* offsets) {
  const bool any_doubt =
      round_block(estimates, estimates.is_uniform ? 1 : count, direction, want, offsets);
  if (estimates.is_uniform) {
    repeat_first(count, want, offsets);
  }
  return any_doubt;
}

}  // namespace kerndiff
