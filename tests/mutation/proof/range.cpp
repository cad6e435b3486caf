#include "tests/mutation/proof/range.hpp"

#include <algorithm>
#include <bit>

namespace kerndiff::mutation {
namespace {

Wide as_signed(Mask bits, unsigned width) {
  const Wide half = Wide{1} << (width - 1);
  return (Wide{bits & low_bits(width)} ^ half) - half;
}

}  // namespace

Range Range::with_bits(unsigned width, Mask zeros, Mask ones) {
  Range range;
  range.width_ = width;
  range.zeros_ = zeros & low_bits(width);
  range.ones_ = ones & low_bits(width);
  const Mask open_sign = range.unknown() & ~low_bits(width - 1);
  range.signed_ = {as_signed(ones | open_sign, width), as_signed(~zeros & ~open_sign, width)};
  return range;
}

Range Range::within(unsigned width, Interval numbers) {
  const auto first = static_cast<Mask>(numbers.low);
  const auto last = static_cast<Mask>(numbers.high);
  const Interval wrapped{as_signed(first, width), as_signed(last, width)};
  if (wrapped.high - wrapped.low != numbers.high - numbers.low) {
    return any(width);
  }
  const Mask common = ~low_bits(static_cast<unsigned>(std::bit_width(first ^ last)));
  const bool has_one_sign = (wrapped.low < 0) == (wrapped.high < 0);
  Range range = has_one_sign ? with_bits(width, ~first & common, first & common) : any(width);
  range.signed_ = wrapped;
  return range;
}

Interval Range::numbers(bool is_signed) const {
  if (is_signed || signed_.low >= 0) {
    return signed_;
  }
  const Wide modulus = Wide{1} << width_;
  return signed_.high < 0 ? Interval{signed_.low + modulus, signed_.high + modulus}
                          : Interval{ones_, low_bits(width_) & ~zeros_};
}

Range Range::resized(unsigned width, bool is_signed) const {
  if (width == width_) {
    return *this;
  }
  return within(width, numbers(is_signed || width < width_))
      .and_also(with_bits(width, zeros_, ones_));
}

std::optional<Range> Range::both(const Range& other) const {
  const Mask zeros = zeros_ | other.zeros_;
  const Mask ones = ones_ | other.ones_;
  const Interval by_bits = with_bits(width_, zeros, ones).signed_;
  Interval common{std::max({signed_.low, other.signed_.low, by_bits.low}),
                  std::min({signed_.high, other.signed_.high, by_bits.high})};
  // Both ends move inward to the next number that has the known lowest bits.
  const Mask tail = low_bits(std::countr_one(zeros | ones));
  common.low += (ones - static_cast<Mask>(common.low)) & tail;
  common.high -= (static_cast<Mask>(common.high) - ones) & tail;
  if (common.low > common.high) {
    return std::nullopt;
  }
  Range range = within(width_, common);
  range.zeros_ |= zeros;
  range.ones_ |= ones;
  return (range.zeros_ & range.ones_) == 0 ? std::optional(range) : std::nullopt;
}

Range Range::either(const Range& other) const {
  Range range = with_bits(width_, zeros_ & other.zeros_, ones_ & other.ones_);
  range.signed_ = {std::min(signed_.low, other.signed_.low),
                   std::max(signed_.high, other.signed_.high)};
  return range;
}

}  // namespace kerndiff::mutation
