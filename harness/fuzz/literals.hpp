#pragma once

#include <string>

#include "harness/fuzz/dice.hpp"
#include "harness/fuzz/value_type.hpp"

namespace kerndiff {

/// A constant of that type, most often small or at an edge.
std::string random_literal(Dice& dice, ValueType type);

/// The same as a number, which may need more bits than the type has.
std::int64_t random_number(Dice& dice, int width);

/// From a range such as "1..7" or "1..mask".
std::string random_in_range(Dice& dice, std::string_view range, ValueType type);

/// What a pattern's hole such as `=W` stands for in C++, without its equals sign.
std::string property_of(ValueType type, std::string_view property);

/// An integer constant that is neither 0 nor -1.
std::string random_divisor(Dice& dice, ValueType type);

}  // namespace kerndiff
