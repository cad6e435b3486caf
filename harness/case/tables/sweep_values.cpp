#include "harness/case/tables/sweep_values.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <set>

namespace kerndiff {
namespace {

/// Past these exponents, which hold every f32, only some of a double's binades are listed.
constexpr int lowest_listed_exponent = -150;
constexpr int highest_listed_exponent = 128;

/// Without repeats, and within an integer operand's range.
std::vector<Bits> tidied(const Operand& operand, std::vector<Bits> values) {
  const ScalarType type = operand.type;
  const bool is_confined = operand.range && !is_float(type);
  if (operand.range) {
    values.insert(is_confined ? values.begin() : values.end(),
                  {operand.range->first, operand.range->last});
  }
  std::set<Bits> seen;
  std::erase_if(values, [&](Bits value) {
    const WideInteger number = to_integer(type, value);
    return !seen.insert(value).second ||
           (is_confined && (number < to_integer(type, operand.range->first) ||
                            number > to_integer(type, operand.range->last)));
  });
  return values;
}

std::vector<Bits> special_floats(ScalarType type) {
  const FloatFormat format = format_of(type);
  const auto of = [&](double value) { return from_double(type, value); };
  const Bits sign = top_bit(type);
  const Bits infinity = format.infinity();
  const Bits normal = Bits{1} << format.fraction_bits;
  const double whole = std::ldexp(1.0, format.fraction_bits);
  std::vector<Bits> values{0, of(1), 1, infinity, sign, of(NAN), of(-1), sign | 1, infinity - 1};
  for (const Bits magnitude :
       {infinity, normal - 1, normal, of(0.5), of(2), of(3), infinity - 1, of(1.5), of(1) + 1,
        of(1) - 1, normal / 2 + 1, of(2.5), of(0.5) - 1, of(std::numbers::pi), of(whole) - 1,
        of(whole) + 1, of(2 * whole), infinity - normal, of(0.1), of(100), infinity + 1,
        of(std::numbers::pi / 2), of(std::ldexp(1.5, format.max_exponent / 2 + 1)),
        of(std::ldexp(1.5, format.min_exponent() / 2 - 2)), of(NAN),
        // Subnormal in a narrower type, which an option that flushes those must not notice.
        of(0x1.8p-140), of(0x1.8p-20)}) {
    values.insert(values.end(), {magnitude, magnitude | sign});
  }
  return values;
}

std::vector<Bits> special_integers(ScalarType type) {
  std::vector<Bits> values{0, 1, all_bits(type), top_bit(type) - 1, top_bit(type)};
  // Past the first few, these are where scaling by a power of two leaves a float type's range.
  for (const int magnitude :
       {2, 3, 24, 126, 127, 128, 149, 150, 277, 278, 1022, 1023, 1024, 1074, 1075, 2098, 2099}) {
    values.insert(values.end(), {from_integer(type, magnitude), from_integer(type, -magnitude)});
  }
  // Just past a tie of each float type, which a conversion that rounds twice gets wrong.
  const Bits high = top_bit(type) / 2;
  for (const int precision : {8, 11, 24, 53}) {
    values.insert(values.end(), {high + (high >> precision) + 1, high + (high >> precision)});
  }
  values.push_back((Bits{1} << 32) & all_bits(type));
  return values;
}

/// A stream of random words that starts anywhere at no cost.
class Draws {
 public:
  explicit Draws(std::uint64_t index) : state_(scramble(index)) {}

  Bits word() { return scramble(++state_); }
  /// For a limit of up to 2^32.
  Bits below(Bits limit) { return (word() >> 32) * limit >> 32; }

 private:
  std::uint64_t state_;
};

/// Sometimes clears the low bits and steps to a neighbour, which gives whole numbers, ties and
/// near ties.
Bits sometimes_short(Draws& draws, Bits value, int digits) {
  if (draws.below(4) != 0) {
    return value;
  }
  const Bits cleared = draws.below(digits + 1);
  constexpr std::array<Bits, 4> steps{0, 0, 1, ~Bits{0}};
  return (value >> cleared << cleared) + steps[draws.below(steps.size())];
}

Bits draw_integer(Draws& draws, const Operand& operand) {
  const ScalarType type = operand.type;
  if (operand.range) {
    const WideInteger low = to_integer(type, operand.range->first);
    return from_integer(type,
                        low + draws.word() % (to_integer(type, operand.range->last) - low + 1));
  }
  const auto digits = static_cast<int>(1 + draws.below(8 * size_of(type)));
  const Bits magnitude = sometimes_short(draws, draws.word() >> (64 - digits), digits - 1);
  const bool is_negative = is_signed_integer(type) && draws.below(2) == 0;
  return (is_negative ? -magnitude : magnitude) & all_bits(type);
}

Bits draw_within_exponents(Draws& draws, ScalarType type, int low, int high) {
  const FloatFormat format = format_of(type);
  low = std::max(low, -format.max_exponent);
  high = std::min(high, format.max_exponent);
  const Bits field = low + format.max_exponent + draws.below(high - low + 1);
  const Bits sign_and_fraction = top_bit(type) | ((Bits{1} << format.fraction_bits) - 1);
  return (draws.word() & sign_and_fraction) | field << format.fraction_bits;
}

/// Uniform bits would spend nearly all of the sample where a function is flat, infinite or NaN.
Bits draw_float(Draws& draws, const Operand& operand, std::optional<Bits> previous) {
  const ScalarType type = operand.type;
  const Bits kind = draws.below(8);
  if (kind < 2) {
    return draws.word();
  }
  if (kind < 4 && operand.range) {
    const double share = std::ldexp(static_cast<double>(draws.word() >> 11), -53);
    return from_double(type, to_double(type, operand.range->first) * (1 - share) +
                                 to_double(type, operand.range->last) * share);
  }
  if (kind == 4 && previous) {
    const Bits distance = draws.word() >> (63 - draws.below(format_of(type).fraction_bits + 3));
    return (*previous + distance) ^ (draws.word() & top_bit(type));
  }
  if (kind == 4) {
    return draw_within_exponents(draws, type, lowest_listed_exponent, highest_listed_exponent);
  }
  return kind == 5 ? draw_within_exponents(draws, type, -30, 33)
                   : draw_within_exponents(draws, type, -6, 6);
}

}  // namespace

std::uint64_t scramble(std::uint64_t index) {
  // The constants are those of Steele, Lea and Flood's SplitMix64.
  std::uint64_t mixed = index * 0x9e3779b97f4a7c15;
  mixed = (mixed ^ mixed >> 30) * 0xbf58476d1ce4e5b9;
  mixed = (mixed ^ mixed >> 27) * 0x94d049bb133111eb;
  return mixed ^ mixed >> 31;
}

std::vector<Bits> special_values(const Operand& operand) {
  const ScalarType type = operand.type;
  return tidied(operand, is_float(type) ? special_floats(type) : special_integers(type));
}

std::vector<Bits> binade_edges(const Operand& operand) {
  const ScalarType type = operand.type;
  std::vector<Bits> values;
  if (!is_float(type)) {
    for (Bits power = 1; (power & all_bits(type)) != 0; power <<= 1) {
      for (const WideInteger value : {power - 1, power, power + 1}) {
        values.insert(values.end(), {from_integer(type, value), from_integer(type, -value)});
      }
    }
    return tidied(operand, std::move(values));
  }
  const FloatFormat format = format_of(type);
  for (int exponent = format.min_exponent() - format.fraction_bits; exponent <= format.max_exponent;
       ++exponent) {
    const Bits power = from_double(type, std::ldexp(1.0, exponent));
    const bool is_listed =
        exponent >= lowest_listed_exponent && exponent <= highest_listed_exponent;
    if (is_listed || exponent % 64 == 0) {
      values.insert(values.end(), {power, power | top_bit(type), power - 1, power + 1});
    }
  }
  return tidied(operand, std::move(values));
}

void draw_sample(std::span<const Operand> operands, std::uint64_t index, std::span<Bits> tuple) {
  Draws draws(index);
  for (std::size_t position = 0; position < operands.size(); ++position) {
    const Operand& operand = operands[position];
    if (!is_float(operand.type)) {
      tuple[position] = draw_integer(draws, operand);
      continue;
    }
    const bool follows_its_like = position > 0 && operands[position - 1].type == operand.type;
    const Bits value = draw_float(
        draws, operand, follows_its_like ? std::optional(tuple[position - 1]) : std::nullopt);
    tuple[position] = sometimes_short(draws, value, format_of(operand.type).fraction_bits) &
                      all_bits(operand.type);
  }
}

}  // namespace kerndiff
