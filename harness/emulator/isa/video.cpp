// Arithmetic on the bytes and half-words of a register: dot products, and the video instructions
// in the plain form that CUDA's SIMD intrinsics use, with no selectors or masks. Also the three
// whole-word forms that CUB uses.

#include <algorithm>

#include "harness/emulator/isa/primitives.hpp"
#include "harness/emulator/isa/table.hpp"

namespace kerndiff::emulator {
namespace {

/// How a word is divided into integers.
struct Packing {
  unsigned bits;
  bool is_signed;

  S64 part(U64 word, unsigned index) const {
    return static_cast<S64>(extend(word >> (index * bits), bits, is_signed));
  }
};

void dot_product(Decoder& decoder) {
  const unsigned count = decoder.opcode() == "dp4a" ? 4 : 2;
  const auto accumulate = [count, a = Packing{32 / count, decoder.type(0).is_signed()},
                           b = Packing{8, decoder.type(1).is_signed()},
                           first_byte = decoder.has("hi") ? 2U : 0U](const Inputs& inputs) {
    U64 sum = inputs[2];
    for (unsigned index = 0; index < count; ++index) {
      sum += a.part(inputs[0], index) * b.part(inputs[1], first_byte + index);
    }
    return sum;
  };
  decoder.compute_each(accumulate, decoder.output(0),
                       {decoder.input(1), decoder.input(2), decoder.input(3)});
}

using PartFunction = S64 (*)(S64, S64);

/// With `.add` the parts' results are summed onto `c`, and otherwise packed.
void decode_parts(Decoder& decoder, PartFunction function, std::size_t first_input_type) {
  const unsigned count = decoder.opcode().ends_with('4') ? 4 : 2;
  const unsigned bits = 32 / count;
  const auto compute = [=, a = Packing{bits, decoder.type(first_input_type).is_signed()},
                        b = Packing{bits, decoder.type(first_input_type + 1).is_signed()},
                        is_signed = decoder.type(0).is_signed(), saturates = decoder.has("sat"),
                        sums = decoder.has("add")](const Inputs& inputs) {
    U64 result = sums ? inputs[2] : 0;
    for (unsigned index = 0; index < count; ++index) {
      const S64 exact = function(a.part(inputs[0], index), b.part(inputs[1], index));
      const U64 part = saturates ? clamp_to(exact, bits, is_signed) : exact;
      result += sums ? part : (part & low_bits(bits)) << (index * bits);
    }
    return result;
  };
  decoder.compute_each(compute, decoder.output(0),
                       {decoder.input(1), decoder.input(2), decoder.input(3)});
}

template <PartFunction function>
void by_parts(Decoder& decoder) {
  decode_parts(decoder, function, 1);
}

S64 average(S64 a, S64 b) {
  return (a + b + (a + b >= 0 ? 1 : 0)) >> 1;
}

S64 absolute_difference(S64 a, S64 b) {
  return std::abs(a - b);
}

S64 smaller(S64 a, S64 b) {
  return std::min(a, b);
}

S64 larger(S64 a, S64 b) {
  return std::max(a, b);
}

template <class Relation>
void compare_parts(Decoder& decoder) {
  decode_parts(decoder, [](S64 a, S64 b) -> S64 { return Relation{}(a, b) ? 1 : 0; }, 0);
}

U32 shift_left_and_add(U32 a, U32 distance, U32 c) {
  return (distance < 32 ? a << distance : 0) + c;
}

U32 shift_right_and_add(U32 a, U32 distance, U32 c) {
  return (distance < 32 ? a >> distance : 0) + c;
}

U32 add_three(U32 a, U32 b, U32 c) {
  return a + b + c;
}

constexpr auto forms = std::to_array<InstructionForm>({
    {"dp4a s32|u32 s32|u32", dot_product},
    {"dp2a lo|hi s32|u32 s32|u32", dot_product},

    {"vadd2|vadd4 s32|u32 s32|u32 s32|u32 sat|add?", by_parts<add<S64>>},
    {"vsub2|vsub4 s32|u32 s32|u32 s32|u32 sat|add?", by_parts<subtract<S64>>},
    {"vavrg2|vavrg4 s32|u32 s32|u32 s32|u32 sat|add?", by_parts<average>},
    {"vabsdiff2|vabsdiff4 s32|u32 s32|u32 s32|u32 sat|add?", by_parts<absolute_difference>},
    {"vmin2|vmin4 s32|u32 s32|u32 s32|u32 sat|add?", by_parts<smaller>},
    {"vmax2|vmax4 s32|u32 s32|u32 s32|u32 sat|add?", by_parts<larger>},
    {"vset2|vset4 s32|u32 s32|u32 eq add?", compare_parts<std::equal_to<>>},
    {"vset2|vset4 s32|u32 s32|u32 ne add?", compare_parts<std::not_equal_to<>>},
    {"vset2|vset4 s32|u32 s32|u32 lt add?", compare_parts<std::less<>>},
    {"vset2|vset4 s32|u32 s32|u32 le add?", compare_parts<std::less_equal<>>},
    {"vset2|vset4 s32|u32 s32|u32 gt add?", compare_parts<std::greater<>>},
    {"vset2|vset4 s32|u32 s32|u32 ge add?", compare_parts<std::greater_equal<>>},

    {"vshl u32 u32 u32 clamp add", simd<shift_left_and_add>},
    {"vshr u32 u32 u32 clamp add", simd<shift_right_and_add>},
    {"vadd u32 u32 u32 add", simd<add_three>},
});

}  // namespace

Forms video_forms() {
  return forms;
}

}  // namespace kerndiff::emulator
