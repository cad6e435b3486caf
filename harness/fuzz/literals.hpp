#pragma once

#include <string>

#include "harness/fuzz/dice.hpp"
#include "harness/fuzz/value_type.hpp"

namespace kerndiff {

/// A constant of that type, most often small or at an edge.
std::string random_literal(Dice& dice, ValueType type);

/// An integer constant that is neither 0 nor -1.
std::string random_divisor(Dice& dice, ValueType type);

}  // namespace kerndiff
