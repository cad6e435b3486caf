#pragma once

#include "harness/emulator/decode/decoder.hpp"

namespace kerndiff::emulator {

/// Decodes `fma.rn.f32`. Most of CUDA's math library is polynomials, in which each result is just a
/// factor of the next. Such a chain becomes one step, whose running value is never stored.
void decode_chained_fma(Decoder& decoder);

}  // namespace kerndiff::emulator
