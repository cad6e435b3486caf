#pragma once

#include <cstdint>
#include <optional>

namespace kerndiff::mutation {

using Mask = std::uint64_t;
using Wide = __int128;

constexpr Mask low_bits(unsigned count) {
  return count >= 64 ? ~Mask{0} : (Mask{1} << count) - 1;
}

struct Interval {
  Wide low = 0;
  Wide high = 0;

  bool operator==(const Interval&) const = default;
};

/// What is known of an integer of 1 to 64 bits: some of its bits, and its least and greatest value.
/// Every operation may forget something, and none claims what could be false.
class Range {
 public:
  static Range any(unsigned width) { return with_bits(width, 0, 0); }
  static Range exactly(unsigned width, Mask value) { return with_bits(width, ~value, value); }
  static Range with_bits(unsigned width, Mask zeros, Mask ones);
  /// These numbers, wrapped to the width.
  static Range within(unsigned width, Interval numbers);

  unsigned width() const { return width_; }
  Mask zeros() const { return zeros_; }
  Mask ones() const { return ones_; }
  Mask unknown() const { return low_bits(width_) & ~zeros_ & ~ones_; }
  std::optional<Mask> value() const { return unknown() == 0 ? std::optional(ones_) : std::nullopt; }
  Interval numbers(bool is_signed) const;
  bool is_never_negative() const { return signed_.low >= 0; }

  /// Cut, or extended with the sign or with zeros.
  Range resized(unsigned width, bool is_signed = false) const;
  /// What is both this and `other`. Nothing if no value can be.
  std::optional<Range> both(const Range& other) const;
  /// `both`, where the two describe the same values.
  Range and_also(const Range& other) const { return both(other).value_or(*this); }
  Range either(const Range& other) const;

  bool operator==(const Range&) const = default;

 private:
  unsigned width_ = 0;
  Mask zeros_ = 0;
  Mask ones_ = 0;
  Interval signed_;
};

}  // namespace kerndiff::mutation
