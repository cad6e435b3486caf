// Every operand, product and sum of cut terms is exact as a double, so the rule needs no wider
// integers, and infinities and NaNs take care of themselves.

#include "harness/emulator/numeric/tensor_product.hpp"

#include <algorithm>
#include <bit>
#include <cfenv>
#include <cmath>
#include <span>

#include "harness/emulator/numeric/float_format.hpp"

namespace kerndiff::emulator {
namespace {

/// Every shape's n is a multiple of it.
constexpr std::size_t strip_width = 8;

using Strip = std::array<double, strip_width>;

/// A number, and two to the power of its exponent. That of zero is zero.
struct Factor {
  double value;
  double power;
};

/// One k of eight columns of B.
struct FactorStrip {
  Strip values;
  Strip powers;
};

double power_of(double value, double smallest_normal) {
  constexpr std::uint64_t exponent_field = 0x7ff0'0000'0000'0000;
  const auto power = std::bit_cast<double>(std::bit_cast<std::uint64_t>(value) & exponent_field);
  const double of_number = value == 0 ? 0 : std::max(power, smallest_normal);
  return power == HUGE_VAL ? 1 : of_number;
}

double smallest_normal_of(const FloatFormat& format) {
  return format.decode(format.smallest_normal());
}

/// Turns the elements of A or B into factors.
class FactorReader {
 public:
  FactorReader(ptx::Type type, const TensorProduct& product, const std::vector<double>& scales,
               std::size_t elements)
      // In a byte, an e2m1 stands where it is the e2m3 of the same value.
      : format_(type.bits == 4 && product.form.operand_bits == 8 ? float6_e2m3
                                                                 : format_of(type.name)),
        shift_(type.bits == 32 ? float32.bits() - tensor_float32.bits() : 0),
        smallest_normal_(smallest_normal_of(product.rule.widens_to_half ? float16 : format_)),
        scales_(scales),
        elements_of_scale_(scales.empty() ? 1 : elements / scales.size()) {}

  Factor operator()(const Elements& elements, std::size_t index) const {
    const double value = format_.decode(elements[index] >> shift_);
    const double power = power_of(value, smallest_normal_);
    if (scales_.empty()) {
      return {value, power};
    }
    const double scale = scales_[index / elements_of_scale_];
    return {value * scale, power * power_of(scale, 0)};
  }

 private:
  FloatFormat format_;
  unsigned shift_;
  double smallest_normal_;
  const std::vector<double>& scales_;
  std::size_t elements_of_scale_;
};

/// A SumRule for one type of accumulator, in the numbers that its loop needs.
struct Adder {
  std::size_t block_length;
  double steps_in_largest;
  double least_power;
  double smallest_normal;
  double last_place;
  double overflow;
  bool rounds_to_nearest;

  Adder(const SumRule& rule, const FloatFormat& format)
      : block_length(rule.block_length),
        steps_in_largest(std::ldexp(1.0, rule.kept_bits)),
        least_power(rule.kept_bits < 24 || rule.kept_bits > 25
                        ? 0x1p-600
                        : (format == float16 ? 0x1p4 : 0x1p-108) / steps_in_largest),
        smallest_normal(smallest_normal_of(format)),
        last_place(std::ldexp(1.0, format == float16 ? -10 : -rule.fraction_bits)),
        overflow(std::ldexp(1.0, format.bias() + 1)),
        rounds_to_nearest(format == float16 || rule.rounds_to_nearest) {}

  double rounded(double sum) const {
    const double unit = std::max(power_of(sum, 0), smallest_normal) * last_place;
    const double kept = (rounds_to_nearest ? std::rint(sum / unit) : std::trunc(sum / unit)) * unit;
    // Adding zero makes a zero positive.
    return std::abs(kept) >= overflow ? kept * HUGE_VAL : kept + 0.0;
  }
};

/// One product of each element in a row of D: a factor of A, and the k of B's that it meets.
struct Term {
  Factor a;
  std::size_t k;
};

void add_terms(const Adder& adder, std::span<const Term> terms, const FactorStrip* b, Strip& sums) {
  for (std::size_t first = 0; first < terms.size(); first += adder.block_length) {
    const auto block = terms.subspan(first, std::min(adder.block_length, terms.size() - first));
    Strip largest;
    for_lanes_in_simd<strip_width>([&](Lane n) {
      largest[n] = std::max(power_of(sums[n], adder.smallest_normal), adder.least_power);
    });
    for (const Term& term : block) {
      for_lanes_in_simd<strip_width>([&](Lane n) {
        const double power = term.a.power * b[term.k].powers[n];
        largest[n] = power > largest[n] ? power : largest[n];
      });
    }
    Strip steps;
    Strip total;
    for_lanes_in_simd<strip_width>([&](Lane n) {
      steps[n] = adder.steps_in_largest / largest[n];
      total[n] = std::trunc(sums[n] * steps[n]);
    });
    for (const Term& term : block) {
      for_lanes_in_simd<strip_width>(
          [&](Lane n) { total[n] += std::trunc(term.a.value * b[term.k].values[n] * steps[n]); });
    }
    for_lanes_in_simd<strip_width>([&](Lane n) { sums[n] = adder.rounded(total[n] / steps[n]); });
  }
}

[[gnu::noinline]] void chain_fused(Rounding rounding, std::span<const Term> terms,
                                   const FactorStrip* b, Strip& sums) {
  constexpr std::array modes{FE_TONEAREST, FE_TOWARDZERO, FE_DOWNWARD, FE_UPWARD};
  // Through a volatile pointer, so that no call is moved out from between the changes of mode.
  double (*const volatile fused)(double, double, double) = std::fma;
  std::fesetround(modes.at(static_cast<std::size_t>(rounding)));
  for (const Term& term : terms) {
    for (std::size_t n = 0; n < strip_width; ++n) {
      sums[n] = fused(term.a.value, b[term.k].values[n], sums[n]);
    }
  }
  std::fesetround(FE_TONEAREST);
}

class FloatProduct {
 public:
  FloatProduct(const TensorProduct& product, MatrixOperands& operands)
      : product_(product),
        form_(product.form),
        operands_(operands),
        of_c_(format_of(form_.c.name)),
        of_d_(format_of(form_.d.name)),
        adder_(product.rule, of_d_ == float64 ? float32 : of_d_),
        strips_(operands.b.size() / strip_width),
        terms_(form_.terms()) {
    const FactorReader read(form_.b, product, operands.scales_of_b, operands.b.size());
    for (std::size_t column = 0; column < operands.b.size() / form_.k; ++column) {
      for (std::size_t k = 0; k < form_.k; ++k) {
        const Factor factor = read(operands.b, column * form_.k + k);
        FactorStrip& strip = strips_[column / strip_width * form_.k + k];
        strip.values[column % strip_width] = product.negates ? -factor.value : factor.value;
        strip.powers[column % strip_width] = factor.power;
      }
    }
  }

  void multiply() {
    const FactorReader read(form_.a, product_, operands_.scales_of_a, operands_.a.size());
    for (std::size_t row = 0; row < operands_.c.size() / form_.n; ++row) {
      for (std::size_t term = 0; term < terms_.size(); ++term) {
        const std::size_t index = row * terms_.size() + term;
        terms_[turn_of(term)] = {read(operands_.a, index),
                                 form_.is_sparse ? operands_.places[index] : term};
      }
      for (std::size_t column = 0; column < form_.n; column += strip_width) {
        const std::size_t strip = (form_.is_in_quads() ? row : column) / strip_width;
        multiply_strip(&strips_[strip * form_.k], &operands_.c[row * form_.n + column]);
      }
    }
  }

 private:
  std::size_t turn_of(std::size_t term) const {
    return product_.rule.widens_to_half ? term / 2 % 2 * terms_.size() / 2 + term / 4 * 2 + term % 2
                                        : term;
  }

  void multiply_strip(const FactorStrip* b, std::uint64_t* elements) const {
    Strip c;
    std::transform(elements, elements + strip_width, c.begin(),
                   [&](std::uint64_t bits) { return of_c_.decode(bits); });
    Strip sums = product_.rule.adds_c_last ? Strip{} : c;
    if (of_d_ == float64) {
      chain_fused(product_.rounding, terms_, b, sums);
    } else {
      simd_versions<add_terms>[product_.simd_target](adder_, terms_, b, sums);
    }
    for (std::size_t n = 0; n < strip_width; ++n) {
      double sum = product_.rule.adds_c_last ? sum_to_odd(sums[n], c[n]) : sums[n];
      if (product_.bias != Bias::nearest && product_.is_approximate()) {
        sum += (product_.bias == Bias::high ? 1 : -1) * room_around(sum, b, n, c[n]);
      }
      elements[n] = of_d_ == float64 ? std::bit_cast<std::uint64_t>(sum)
                                     : of_d_.encode(sum, Rounding::nearest_even);
    }
  }

  /// How far from `sum` any card's may be: each term may lose the last place of the accumulator.
  /// Whole numbers that it holds come out alike on all.
  double room_around(double sum, const FactorStrip* b, std::size_t n, double c) const {
    double magnitude = std::abs(c);
    bool are_whole = c == std::trunc(c);
    for (const Term& term : terms_) {
      const double value = term.a.value * b[term.k].values[n];
      magnitude += std::abs(value);
      are_whole = are_whole && value == std::trunc(value);
    }
    const int bits = std::min(product_.rule.fraction_bits, static_cast<int>(of_d_.fraction_bits));
    const double last_place = std::ldexp(magnitude, -bits);
    const std::size_t losses = of_d_ == float16 ? 1 : terms_.size() + 1;
    return !std::isfinite(sum) || (are_whole && last_place <= 1)
               ? 0
               : last_place * static_cast<double>(losses);
  }

  const TensorProduct& product_;
  const MatrixForm& form_;
  MatrixOperands& operands_;
  FloatFormat of_c_;
  FloatFormat of_d_;
  Adder adder_;
  std::vector<FactorStrip> strips_;
  std::vector<Term> terms_;
};

std::vector<std::int32_t> as_integers(const Elements& elements, ptx::Type type) {
  const std::uint64_t sign = type.is_signed() ? std::uint64_t{1} << (type.bits - 1) : 0;
  std::vector<std::int32_t> values(elements.size());
  std::ranges::transform(elements, values.begin(), [&](std::uint64_t bits) {
    return static_cast<std::int32_t>((bits ^ sign) - sign);
  });
  return values;
}

void multiply_integers(const TensorProduct& product, MatrixOperands& operands) {
  const MatrixForm& form = product.form;
  const std::vector<std::int32_t> a = as_integers(operands.a, form.a);
  const std::vector<std::int32_t> b = as_integers(operands.b, form.b);
  for (std::size_t index = 0; index < operands.c.size(); ++index) {
    const std::size_t first = index / form.n * form.terms();
    const std::int32_t* const column = &b[index % form.n * form.k];
    std::int64_t sum = static_cast<std::int32_t>(operands.c[index]);
    for (std::size_t term = 0; term < form.terms(); ++term) {
      const std::int32_t other = column[form.is_sparse ? operands.places[first + term] : term];
      sum += product.takes_difference ? a[first + term] ^ other : a[first + term] * other;
    }
    operands.c[index] = static_cast<std::uint32_t>(
        product.saturates ? std::clamp<std::int64_t>(sum, INT32_MIN, INT32_MAX) : sum);
  }
}

}  // namespace

void TensorProduct::multiply(MatrixOperands& operands) const {
  if (form.d.is_integer()) {
    multiply_integers(*this, operands);
  } else {
    FloatProduct(*this, operands).multiply();
  }
}

}  // namespace kerndiff::emulator
