#pragma once

// The instruction set, as tables of forms: one table for each family, in a file of its own.
//
// A pattern lists an opcode and then its modifiers, without dots:
//
//     add|sub <rounding>? ftz? f32
//
// `|` separates alternatives, `?` marks what may be absent, and `<name>` is a list of alternatives
// from table.cpp, where `*` ends a prefix. Types must come in the order given, and other modifiers
// in any. An instruction matches only if the pattern accounts for all of its modifiers. The first
// match wins.
//
// An instruction's meaning is a scalar function, which a template compiles into a loop for each
// instruction set. So it is written once, and every set gives the same bits.

#include <span>
#include <string_view>

#include "harness/emulator/decode/decoder.hpp"

namespace kerndiff::emulator {

using Decode = void (*)(Decoder&);

struct InstructionForm {
  std::string_view pattern;
  Decode decode;
};

using Forms = std::span<const InstructionForm>;

Forms bulk_forms();
Forms bulk_tensor_forms();
Forms memory_barrier_forms();
Forms stack_forms();
Forms integer_forms();
Forms move_forms();
Forms bit_forms();
Forms float_forms();
Forms approximate_forms();
Forms half_forms();
Forms comparison_forms();
Forms conversion_forms();
Forms memory_forms();
Forms atomic_forms();
Forms control_forms();
Forms collective_forms();
Forms video_forms();
Forms matrix_forms();
Forms matrix_memory_forms();
Forms warpgroup_forms();
Forms cluster_forms();
Forms texture_forms();
Forms surface_forms();

/// Every family, in the order in which they are tried.
std::span<const Forms> families();

/// Null if no form matches.
Decode find_decode(const ptx::Instruction& instruction);

/// Decodes `d, a, b...` as `d = function(a, b...)`.
inline void decode_operation(Decoder& decoder, const Operation& function) {
  const std::vector<Register> inputs = decoder.inputs_for(function.signature);
  decoder.compute(function, decoder.output(0, function.signature.result_words), inputs);
}

/// The same in SIMD, as a row of a table.
template <auto function, Linearity linearity = Linearity::none>
void simd(Decoder& decoder) {
  decode_operation(decoder, operation<function, linearity>);
}

/// The same for a rare one, which is compiled once and not for each target.
template <auto function>
void scalar(Decoder& decoder) {
  decode_operation(decoder, portable_operation<function>);
}

/// For hints, and for waits that are always over.
inline void no_effect(Decoder& decoder) {
  if (decoder.operand_count() > 0) {
    decoder.operand(decoder.operand_count() - 1);
  }
}

}  // namespace kerndiff::emulator
