#pragma once

#include <utility>

#include "harness/emulator/decode/decoder.hpp"
#include "harness/emulator/isa/primitives.hpp"

namespace kerndiff::emulator {

/// Makes a function of single elements work on `type`, which may be a pair of them. The function
/// gets inputs with no bits above an element's.
template <class Function>
LaneFunction elementwise(Type type, Function function) {
  const unsigned count = type.is_pair() ? 2 : 1;
  return [count, bits = type.bits / count, function = std::move(function)](const Inputs& packed) {
    U64 result = 0;
    for (unsigned shift = 0; shift < count * bits; shift += bits) {
      Inputs elements = packed;
      for (U64& element : elements) {
        element = element >> shift & low_bits(bits);
      }
      result |= (function(elements) & low_bits(bits)) << shift;
    }
    return result;
  };
}

}  // namespace kerndiff::emulator
