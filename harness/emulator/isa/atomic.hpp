#pragma once

#include "harness/emulator/decode/decoder.hpp"

namespace kerndiff::emulator {

/// What an instruction's operation and type make of one element in memory. Its inputs are the old
/// value, the operand, the replacement of a compare-and-swap, and whether the memory is global.
LaneFunction atomic_update_of(const Decoder& decoder);

}  // namespace kerndiff::emulator
