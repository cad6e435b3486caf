#pragma once

#include "harness/model/scalar.hpp"

namespace kerndiff {

constexpr Bits one_f32 = 0x3f800000;
constexpr Bits infinity = 0x7f800000;
constexpr Bits minus_zero = 0x80000000;

}  // namespace kerndiff
