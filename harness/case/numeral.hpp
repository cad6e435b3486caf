#pragma once

#include <string>

#include "harness/case/scalar.hpp"

namespace kerndiff {

/// Reads one element as a manifest spells it: decimal, a hex float, "nan", "inf", or a hex integer
/// for the bit pattern. A float is read as a double and then rounded to its type.
/// Throws with the cause if it is no number or is out of the type's range.
Bits parse_numeral(ScalarType type, const std::string& numeral);

}  // namespace kerndiff
