#pragma once

// Between integers and floats, by way of the only such conversions that every SIMD target has:
// those of signed words.

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <limits>

#include "harness/emulator/machine/operation.hpp"

namespace kerndiff::emulator {

/// Rounded once, in the host's mode.
template <bool is_signed>
double long_to_double(Halves value) {
  // Rounding down gives an exact zero a minus sign.
  const auto of_unsigned = [](Word word) {
    return std::abs(static_cast<std::int32_t>(word ^ 0x8000'0000) + 0x1p31);
  };
  const double high = is_signed ? static_cast<std::int32_t>(value.high) : of_unsigned(value.high);
  return high * 0x1p32 + of_unsigned(value.low);
}

/// An exact double that every narrower format rounds as it would `value`: the low bits of a large
/// one are gathered into a single bit.
template <bool is_signed>
double long_to_sticky_double(Halves value) {
  constexpr Word large = 1 << 20;
  constexpr Word gathered = (1 << 11) - 1;
  const Word sticky = (value.low | ((value.low & gathered) + gathered)) & ~gathered;
  const bool is_large = value.high + (is_signed ? large : 0) >= 2 * large;
  return long_to_double<is_signed>({is_large ? sticky : value.low, value.high});
}

// These truncate and clamp. No cast sees a value that is out of its range.

/// NaN gives 0.
template <class T>
std::int32_t to_signed_word(T value) {
  constexpr T limit = 0x1p31;
  using Limits = std::numeric_limits<std::int32_t>;
  auto result = static_cast<std::int32_t>(std::abs(value) < limit ? value : 0);
  result = value >= limit ? Limits::max() : result;
  return value <= -limit ? Limits::min() : result;
}

/// NaN gives 0.
template <class T>
Word to_unsigned_word(T value) {
  constexpr T half = 0x1p31;
  const T rest = value - (value >= half ? half : 0);
  return static_cast<Word>(std::max(to_signed_word(rest), 0)) | (value >= half ? 0x8000'0000 : 0);
}

/// NaN gives the top bit alone.
template <class T, bool is_signed>
Halves to_long(T value) {
  constexpr T word = 0x1p32;
  constexpr T limit = is_signed ? 0x1p63 : 0x1p64;
  constexpr Word top_bit = 0x8000'0000;
  const T magnitude = is_signed || value > 0 ? std::abs(value) : 0;
  const T words = std::trunc(magnitude / word);
  const Word negative = is_signed && value < 0 ? ~Word{0} : 0;
  Word low = to_unsigned_word(magnitude - words * word);
  Word high = to_unsigned_word(words);
  high = (high ^ negative) + (low == 0 ? negative & 1 : 0);
  low = (low ^ negative) - negative;
  low = magnitude >= limit ? ~negative : low;
  high = magnitude >= limit ? ~negative ^ (is_signed ? top_bit : 0) : high;
  return {std::isnan(value) ? 0 : low, std::isnan(value) ? top_bit : high};
}

}  // namespace kerndiff::emulator
