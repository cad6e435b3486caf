#pragma once

#include <cstdint>
#include <optional>

#include "harness/model/expectation.hpp"
#include "harness/model/rule.hpp"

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
bool accepts(const Tolerance& tolerance, ScalarType type, Bits got, Bits want,
             const ExactValue* exact);

/// The same for one element of a buffer, which may be exact, or a sum with a bound of its own.
bool accepts(const Rule& rule, const ExpectedBuffer& expected, std::size_t index, Bits got);

/// What the rule holds one element to. `allowed` is the bound that its terms give, if it has any.
Tolerance tolerance_of_element(const Rule& rule, std::size_t index, std::optional<double> allowed);

/// How far the rule lets an element be from its expected value, as a number.
double allowed_error(const Rule& rule, const ExpectedBuffer& expected, std::size_t index);

}  // namespace kerndiff
