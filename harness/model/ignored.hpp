#pragma once

#include "harness/model/case.hpp"

namespace kerndiff {

/// The bits of a buffer that its `ignore` leaves out.
class IgnoredBits {
 public:
  explicit IgnoredBits(const BufferSpec& argument);
  explicit IgnoredBits(Buffer mask) : mask_(std::move(mask)) {}

  /// Empty if nothing is ignored.
  const Buffer& mask() const { return mask_; }
  Bits at(std::size_t index) const { return mask_.bytes.empty() ? 0 : mask_[index]; }
  bool covers(std::size_t index) const { return at(index) == all_bits(mask_.type); }

  /// `values` with those bits taken from `source`.
  Buffer replaced_in(Buffer values, const Buffer& source) const;
  Buffer cleared_in(Buffer values) const;

 private:
  Buffer mask_;
};

}  // namespace kerndiff
