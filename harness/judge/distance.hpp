#pragma once

#include <cstdint>
#include <optional>

#include "harness/model/case.hpp"
#include "harness/model/expectation.hpp"

namespace kerndiff {

/// Equal bits, with all NaNs alike.
bool same_value(ScalarType type, Bits first, Bits second);

/// Numbers the values of a type in their order, from 0. For floats, -0 comes before +0.
Bits rank_of(ScalarType type, Bits bits);

/// The number of steps between two values of a type. The two zeros are one point, and an infinity
/// lies one step past the largest number. Nothing if only one is a NaN.
std::optional<std::uint64_t> ulp_distance(ScalarType type, Bits first, Bits second);

/// The error of `got` in ULPs of the exact value that rounds to `want`. Neither may be a NaN.
double exact_ulp_error(ScalarType type, Bits got, Bits want, const ExactValue& exact);

/// |got - want| as a number.
double absolute_error(ScalarType type, Bits got, Bits want);

/// Whether `got` is good enough. `exact` may be null; it is what can excuse a finite number in
/// place of an infinity.
bool accepts(const Tolerance& rule, ScalarType type, Bits got, Bits want, const ExactValue* exact);

/// The same for one element of a buffer, which may be exact, or a sum with a bound of its own.
bool accepts(const Tolerance& rule, const ExpectedBuffer& expected, std::size_t index, Bits got);

}  // namespace kerndiff
