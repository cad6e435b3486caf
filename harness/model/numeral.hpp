#pragma once

#include <string>

#include "harness/model/scalar.hpp"
#include "harness/support/json_field.hpp"

namespace kerndiff {

/// Reads one element as a manifest spells it: decimal, a hex float, "nan", "inf", or a hex integer
/// for the bit pattern. A float is read as a double and then rounded to its type.
/// Throws with the cause if it is no number or is out of the type's range.
Bits parse_numeral(ScalarType type, const std::string& numeral);

/// The same for a field, whose place the error names.
Bits read_numeral(const JsonField& field, ScalarType type);

}  // namespace kerndiff
