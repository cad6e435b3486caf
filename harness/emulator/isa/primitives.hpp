#pragma once

// Functions of one lane that several families of instructions are built from.

#include <cmath>
#include <cstdint>
#include <limits>

#include "harness/emulator/machine/operation.hpp"

namespace kerndiff::emulator {

// PTX's own names for the types keep each row of an instruction table on one line.
using S8 = std::int8_t;
using U8 = std::uint8_t;
using S16 = std::int16_t;
using U16 = std::uint16_t;
using S32 = std::int32_t;
using U32 = std::uint32_t;
using S64 = std::int64_t;
using U64 = std::uint64_t;
using S128 = __int128_t;
using U128 = __uint128_t;

template <class T>
inline constexpr unsigned bits_in = sizeof(T) * 8;

template <class T>
inline constexpr BitsOf<T> sign_bit = BitsOf<T>{1} << (bits_in<T> - 1);

inline constexpr U32 canonical_nan = 0x7fffffff;

constexpr U64 low_bits(U64 count) {
  return count >= 64 ? ~U64{0} : (U64{1} << count) - 1;
}

/// The low `bits` bits of `value`, extended by sign or by zero.
constexpr U64 extend(U64 value, unsigned bits, bool is_signed) {
  const bool is_negative = is_signed && (value >> (bits - 1) & 1) != 0;
  return is_negative ? value | ~low_bits(bits) : value & low_bits(bits);
}

/// The nearest value that an integer of `bits` bits can hold, extended to 64.
constexpr U64 clamp_to(S128 value, unsigned bits, bool is_signed) {
  const S128 highest = low_bits(is_signed ? bits - 1 : bits);
  const S128 lowest = is_signed ? -highest - 1 : 0;
  if (value < lowest) {
    return static_cast<U64>(lowest);
  }
  return static_cast<U64>(value > highest ? highest : value);
}

template <class T>
T add(T a, T b) {
  return a + b;
}

/// Nearly every address is made with this.
inline Halves add_halves(Halves a, Halves b) {
  const U32 low = a.low + b.low;
  return {low, a.high + b.high + (low < a.low ? 1 : 0)};
}

inline constexpr const Operation& address_sum = operation<add_halves, Linearity::in_all>;

template <class T>
T subtract(T a, T b) {
  return a - b;
}

template <class T>
T complement(T a) {
  return ~a;
}

template <class T>
T bit_xor(T a, T b) {
  return a ^ b;
}

inline U32 logical_not(U32 a) {
  return a == 0 ? 1 : 0;
}

template <class T>
T select(T if_true, T if_false, U32 predicate) {
  return predicate != 0 ? if_true : if_false;
}

/// What `.ftz` does to each input and to the result.
inline U32 flush_subnormal(U32 bits) {
  return (bits & 0x7f800000) == 0 ? bits & sign_bit<float> : bits;
}

/// What `.sat` does to a float. NaN and -0 give +0.
template <class T>
T clamp_to_unit(T value) {
  const T positive = value > 0 ? value : 0;
  return positive < 1 ? positive : 1;
}

inline float canonical(float value) {
  return std::isnan(value) ? from_bits<float>(canonical_nan) : value;
}

/// An f32 NaN is canonical. An f64 NaN is the first NaN among `a`, `b` and `c`, made quiet.
template <class T>
T with_nan_rule(T result, T a, T b = 0, T c = 0) {
  if constexpr (std::is_same_v<T, float>) {
    return canonical(result);
  } else {
    U64 nan = std::isnan(c) ? to_bits(c) : 0xfff8'0000'0000'0000;
    nan = std::isnan(b) ? to_bits(b) : nan;
    nan = std::isnan(a) ? to_bits(a) : nan;
    return from_bits<T>(std::isnan(result) ? nan | U64{1} << 51 : to_bits(result));
  }
}

/// A NaN loses to a number, and -0 is below +0. Of two NaNs, a card was seen to return the second,
/// made quiet, if they are doubles.
template <class T, bool is_maximum>
BitsOf<T> plain_extremum(T a, T b) {
  const BitsOf<T> of_equals = is_maximum ? to_bits(a) & to_bits(b) : to_bits(a) | to_bits(b);
  BitsOf<T> result = (is_maximum ? a < b : b < a) ? to_bits(b) : to_bits(a);
  result = a == b ? of_equals : result;
  constexpr BitsOf<T> quiet_bit = BitsOf<T>{1} << (std::numeric_limits<T>::digits - 2);
  const BitsOf<T> of_nans = std::is_same_v<T, double> ? to_bits(b) | quiet_bit : ~sign_bit<T>;
  const BitsOf<T> after_nan = std::isnan(b) ? of_nans : to_bits(b);
  return std::isnan(a) ? after_nan : result;
}

namespace detail {

template <auto function, class... Floats>
U32 flushed(Floats... inputs) {
  return flush_subnormal(to_bits(function(from_bits<float>(flush_subnormal(to_bits(inputs)))...)));
}

template <auto function, class... Floats>
constexpr auto flushing_version(float (*)(Floats...)) {
  return &flushed<function, Floats...>;
}

}  // namespace detail

/// A function of floats, with `.ftz`.
template <auto function>
inline constexpr auto flushing = detail::flushing_version<function>(function);

}  // namespace kerndiff::emulator
