#include "harness/model/sum_bound.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

namespace kerndiff {
namespace {

int lowest_bit_of(double value) {
  int exponent = 0;
  const double fraction = std::frexp(std::fabs(value), &exponent);
  return exponent - 53 + std::countr_zero(static_cast<std::uint64_t>(std::ldexp(fraction, 53)));
}

}  // namespace

void TermTally::accumulate(double value) {
  const double sum = high_ + value;
  low_ += std::fabs(high_) >= std::fabs(value) ? (high_ - sum) + value : (value - sum) + high_;
  high_ = sum;
}

void TermTally::add(double term, double residue) {
  if (!std::isfinite(term)) {
    special_ += term;
    return;
  }
  residues_ += std::fabs(residue);
  low_ += residue;
  if (term != 0) {
    ++count_;
    magnitude_ += std::fabs(term);
    lowest_bit_ = std::min(lowest_bit_, lowest_bit_of(term));
    accumulate(term);
  }
}

void TermTally::add(const TermTally& partial_sum) {
  count_ += partial_sum.count_;
  magnitude_ += partial_sum.magnitude_;
  residues_ += partial_sum.residues_;
  lowest_bit_ = std::min(lowest_bit_, partial_sum.lowest_bit_);
  special_ += partial_sum.special_;
  low_ += partial_sum.low_;
  accumulate(partial_sum.high_);
}

double TermTally::total() const {
  return special_ != 0 ? special_ : high_ + low_;
}

double TermTally::bound(ScalarType type, std::uint64_t ulp, double centre) const {
  if (count_ == 0) {
    return 0;
  }
  const FloatFormat format = format_of(type);
  const int digits = format.fraction_bits + 1;
  const auto count = static_cast<double>(count_);
  const double smallest_normal = std::ldexp(1.0, format.min_exponent());
  const double in_terms =
      residues_ + static_cast<double>(ulp) *
                      std::ldexp(magnitude_ + count * smallest_normal, -format.fraction_bits);
  // Every partial sum is then a value of the type.
  const bool is_exact = in_terms == 0 && magnitude_ <= std::ldexp(1.0, lowest_bit_ + digits);
  const double in_additions =
      is_exact ? 0 : (count - 1) * std::ldexp(magnitude_ + in_terms, -digits);
  // An atomic addition of floats flushes a subnormal operand or result.
  const bool may_flush = type == ScalarType::f32 && lowest_bit_ < format.min_exponent();
  const double error = in_terms + in_additions + (may_flush ? 2 * count * smallest_normal : 0);
  if (!(magnitude_ + error <= largest_value(type)) || error >= magnitude_) {
    return INFINITY;
  }
  return special_ != 0 || !std::isfinite(centre) ? 0 : error + std::fabs((centre - high_) - low_);
}

bool TermTally::hides_a_term(double bound) const {
  return count_ > 0 && bound >= magnitude_ / static_cast<double>(count_);
}

void SumBounds::append(const TermTally& terms, ScalarType type, std::uint64_t ulp, Bits expected) {
  allowed.push_back(terms.bound(type, ulp, to_double(type, expected)));
  coarse_sums += terms.hides_a_term(allowed.back()) ? 1 : 0;
}

}  // namespace kerndiff
