#pragma once

#include <optional>

#include "harness/model/expectation.hpp"
#include "reference/exact/enclosure.hpp"

namespace kerndiff {

// Each of these throws Undecided if the enclosure is too wide to give one answer.

/// The value of a float type that `value` rounds to. A double holds any such value. An
/// overflow gives infinity, which from_double makes a NaN in a type that has none.
double round_to_float(const Arithmetic& arithmetic, const Enclosure& value, ScalarType type,
                      mpfr_rnd_t direction = MPFR_RNDN);

/// Where `value` lies, seen from `rounded`, its nearest value of the type.
ExactValue locate(const Enclosure& value, ScalarType type, double rounded);

/// `value` modulo 2^64 if it is a whole number. With `saturate`, those that an int64 cannot hold
/// give its nearest end.
std::optional<Bits> to_whole_number(const Enclosure& value, bool saturate = false);

}  // namespace kerndiff
