// Logic, shifts and bit fields.

#include <algorithm>
#include <bit>
#include <map>
#include <utility>

#include "harness/emulator/isa/primitives.hpp"
#include "harness/emulator/isa/table.hpp"

namespace kerndiff::emulator {
namespace {

template <class T>
T bit_and(T a, T b) {
  return a & b;
}

template <class T>
T bit_or(T a, T b) {
  return a | b;
}

template <auto function>
Halves on_each_word(Halves a, Halves b) {
  return {function(a.low, b.low), function(a.high, b.high)};
}

template <auto function>
U32 on_truth(U32 a, U32 b) {
  return function(a != 0 ? 1 : 0, b != 0 ? 1 : 0);
}

template <class T>
U32 is_zero(T a) {
  return a == 0 ? 1 : 0;
}

U32 look_up_truth_table(U32 a, U32 b, U32 c, U32 table) {
  U32 result = 0;
  for (unsigned row = 0; row < 8; ++row) {
    const U32 term =
        ((row & 4) != 0 ? a : ~a) & ((row & 2) != 0 ? b : ~b) & ((row & 1) != 0 ? c : ~c);
    result |= (table >> row & 1) != 0 ? term : 0;
  }
  return result;
}

/// Decodes `d|p, a, b, c, table, q`, where `p` combines `q` with whether `d` has any bit set.
template <auto combine>
void look_up_and_test(Decoder& decoder) {
  const ptx::Operand& results = decoder.operand(0);
  if (results.form != ptx::Operand::Form::pair) {
    decoder.refuse();
  }
  const Register value =
      decoder.computed(operation<look_up_truth_table>,
                       {decoder.input(1), decoder.input(2), decoder.input(3), decoder.input(4)});
  decoder.compute(operation<combine>, decoder.output(results.parts[1]), {value, decoder.input(5)});
  decoder.copy(decoder.output(results.parts[0]), value);
}

// A count past the width shifts everything out. It does not wrap.

template <class T>
T shift_left(T a, U32 count) {
  return count < bits_in<T> ? a << (T{count} % bits_in<T>) : 0;
}

template <class T>
BitsOf<T> shift_right(T a, U32 count) {
  using Bits = BitsOf<T>;
  constexpr U32 top = bits_in<Bits> - 1;
  const Bits limited = count < top ? count : top;
  if constexpr (std::is_signed_v<T>) {
    return static_cast<std::make_signed_t<Bits>>(a) >> limited;
  } else {
    return count <= top ? Bits{a} >> limited : 0;
  }
}

// In halves. A count that goes below zero is past the width too.

Halves shift_halves_left(Halves a, U32 count) {
  return {shift_left(a.low, count), shift_left(a.high, count) | shift_right(a.low, 32 - count) |
                                        shift_left(a.low, count - 32)};
}

Halves shift_halves_right(Halves a, U32 count) {
  return {
      shift_right(a.low, count) | shift_left(a.high, 32 - count) | shift_right(a.high, count - 32),
      shift_right(a.high, count)};
}

bool is_width_of_word(const ptx::Operand& operand) {
  return operand.form == ptx::Operand::Form::integer && operand.value == bits_in<Word>;
}

/// Mostly this takes the high word.
void shift_long_right(Decoder& decoder) {
  if (!is_width_of_word(decoder.operand(2))) {
    return simd<shift_halves_right>(decoder);
  }
  const Register whole = decoder.output(0, 2);
  decoder.copy(whole.slice(0, 1), decoder.input(1, 2).slice(1, 1));
  decoder.extend(whole, 1, false);
}

template <bool left, bool clamps>
U32 funnel_shift(U32 low, U32 high, U32 count) {
  if constexpr (!clamps) {
    return left ? high << count % 32 | low >> 1 >> ~count % 32
                : low >> count % 32 | high << 1 << ~count % 32;
  }
  const U32 limited = std::min(count, 32U);
  return left ? shift_left(high, limited) | shift_right(low, 32 - limited)
              : shift_right(low, limited) | shift_left(high, 32 - limited);
}

/// Without the processor's instruction, which has no SIMD form on most.
U32 count_ones(U32 a) {
  const U32 in_pairs = a - (a >> 1 & 0x5555'5555);
  const U32 in_fours = (in_pairs & 0x3333'3333) + (in_pairs >> 2 & 0x3333'3333);
  return ((in_fours + (in_fours >> 4)) & 0x0f0f'0f0f) * 0x0101'0101 >> 24;
}

U32 count_ones_in_halves(Halves a) {
  return count_ones(a.low) + count_ones(a.high);
}

template <class T>
U32 count_leading_zeros(T a) {
  return std::countl_zero(a);
}

template <class T>
T reverse(T a) {
  T low_parts = ~T{0};
#pragma GCC unroll 6
  for (unsigned width = bits_in<T> / 2; width > 0; width /= 2) {
    low_parts ^= low_parts << width;
    a = (a >> width & low_parts) | (a & low_parts) << width;
  }
  return a;
}

template <class T, bool as_shift>
U32 find_top_bit(T a) {
  const BitsOf<T> magnitude = std::cmp_less(a, 0) ? ~a : a;
  if (magnitude == 0) {
    return ~U32{0};
  }
  const U32 zeros = std::countl_zero(magnitude);
  return as_shift ? zeros : bits_in<T> - 1 - zeros;
}

U32 find_nth_set_bit(U32 mask, U32 base, S32 offset) {
  if (offset == 0) {
    return base < 32 && (mask >> base & 1) != 0 ? base : ~U32{0};
  }
  S64 remaining = std::abs(S64{offset});
  for (U32 position = base; position < 32; position += offset > 0 ? 1 : -1) {
    if ((mask >> position & 1) != 0 && --remaining == 0) {
      return position;
    }
  }
  return ~U32{0};
}

/// The manual says 8 bits for every width, but cards use all 32 in the 64-bit forms.
template <class T>
U32 field_argument(U32 value) {
  return bits_in<T> == 32 ? value & 0xff : value;
}

template <class T>
T extract_field(T a, U32 position_argument, U32 length_argument) {
  const U32 position = field_argument<T>(position_argument);
  const U32 length = std::min(field_argument<T>(length_argument), bits_in<T>);
  const U32 spare = bits_in<T> - length;
  const auto on_top = static_cast<T>(shift_left(shift_right(a, position), spare));
  return static_cast<T>(shift_right(on_top, spare));
}

U32 insert_field(U32 field, U32 base, U32 position_argument, U32 length_argument) {
  const U32 position = field_argument<U32>(position_argument);
  const U32 mask = shift_left(~shift_left(~U32{0}, field_argument<U32>(length_argument)), position);
  return (base & ~mask) | (shift_left(field, position) & mask);
}

Halves insert_long_field(Halves field, Halves base, U32 position, U32 length) {
  const Halves beyond = shift_halves_left({~U32{0}, ~U32{0}}, length);
  const Halves mask = shift_halves_left({~beyond.low, ~beyond.high}, position);
  const Halves moved = shift_halves_left(field, position);
  return {(base.low & ~mask.low) | (moved.low & mask.low),
          (base.high & ~mask.high) | (moved.high & mask.high)};
}

/// Mostly this joins two words.
void insert_in_long(Decoder& decoder) {
  if (!is_width_of_word(decoder.operand(3)) || !is_width_of_word(decoder.operand(4))) {
    return simd<insert_long_field>(decoder);
  }
  const Register whole = decoder.output(0, 2);
  decoder.copy(whole.slice(1, 1), decoder.input(1, 2).slice(0, 1));
  decoder.copy(whole.slice(0, 1), decoder.input(2, 2).slice(0, 1));
  decoder.extend(whole, 2, false);
}

template <bool clamps>
U32 make_mask(U32 position, U32 width) {
  const auto ones = static_cast<U32>(low_bits(clamps ? width : width % 32));
  return shift_left(ones, clamps ? position : position % 32);
}

template <class T, bool clamps>
T extend_from(T a, U32 width) {
  return extract_field(a, 0, clamps ? std::min(width, 32U) : width % 32);
}

U32 permute_bytes(U32 a, U32 b, U32 selectors) {
  U32 result = 0;
  for (unsigned index = 0; index < 4; ++index) {
    const U32 selector = selectors >> (index * 4);
    const auto on_top = static_cast<S32>(((selector & 4) != 0 ? b : a) << (~selector & 3) * 8);
    result |= static_cast<U32>((selector & 8) != 0 ? on_top >> 31 : on_top) >> 24 << (index * 8);
  }
  return result;
}

U32 merge_rotated(U32 merged, U32 word, U32 bits, U32 mask) {
  return merged | ((word << bits % 32 | word >> -bits % 32) & mask);
}

/// The selectors are nearly always a literal that copies no sign. Then the bytes that move equally
/// far from the same word do so together.
void permute(Decoder& decoder) {
  const ptx::Operand& selectors = decoder.operand(3);
  if (selectors.form != ptx::Operand::Form::integer || (selectors.value & 0x8888) != 0) {
    return simd<permute_bytes>(decoder);
  }
  std::map<std::pair<U64, U64>, U32> masks;
  for (unsigned index = 0; index < 4; ++index) {
    const U64 byte = selectors.value >> (index * 4) & 7;
    masks[{byte / 4, (index - byte) % 4 * 8}] |= U32{0xff} << (index * 8);
  }
  const std::array words{decoder.input(1), decoder.input(2)};
  const Register unfinished = decoder.temporary();
  Register merged = decoder.constant(0);
  for (std::size_t left = masks.size(); const auto& [move, mask] : masks) {
    const Register result = --left == 0 ? decoder.output(0) : unfinished;
    decoder.compute(operation<merge_rotated>, result,
                    {std::exchange(merged, result), words[move.first],
                     decoder.constant(move.second), decoder.constant(mask)});
  }
}

/// A named mode is four fixed selectors, of which the operand picks one.
template <U32... selectors>
U32 permute_in_mode(U32 a, U32 b, U32 choice) {
  return permute_bytes(a, b, std::array{selectors...}[choice % 4]);
}

constexpr auto forms = std::to_array<InstructionForm>({
    {"and pred", simd<on_truth<bit_and<U32>>>},
    {"and b16|b32", simd<bit_and<U32>>},
    {"and b64", simd<on_each_word<bit_and<U32>>>},
    {"or pred|b16|b32", simd<bit_or<U32>>},
    {"or b64", simd<on_each_word<bit_or<U32>>>},
    {"xor pred", simd<on_truth<bit_xor<U32>>>},
    {"xor b16|b32", simd<bit_xor<U32>>},
    {"xor b64", simd<on_each_word<bit_xor<U32>>>},
    {"not pred", simd<logical_not>},
    {"not b16|b32", simd<complement<U32>, Linearity::in_all>},
    {"not b64", simd<complement<U64>>},
    {"cnot b16", scalar<is_zero<U16>>},
    {"cnot b32", scalar<is_zero<U32>>},
    {"cnot b64", scalar<is_zero<U64>>},
    {"lop3 b32", simd<look_up_truth_table>},
    {"lop3 and b32", look_up_and_test<on_truth<bit_and<U32>>>},
    {"lop3 or b32", look_up_and_test<bit_or<U32>>},

    {"shl b16|b32", simd<shift_left<U32>, Linearity::in_first>},
    {"shl b64", simd<shift_halves_left, Linearity::in_first>},
    {"shr s16", simd<shift_right<S16>>},
    {"shr b16|u16", simd<shift_right<U16>>},
    {"shr s32", simd<shift_right<S32>>},
    {"shr b32|u32", simd<shift_right<U32>>},
    {"shr s64", simd<shift_right<S64>>},
    {"shr b64|u64", shift_long_right},
    {"shf l wrap b32", simd<funnel_shift<true, false>>},
    {"shf l clamp b32", simd<funnel_shift<true, true>>},
    {"shf r wrap b32", simd<funnel_shift<false, false>>},
    {"shf r clamp b32", simd<funnel_shift<false, true>>},

    {"popc b32", simd<count_ones>},
    {"popc b64", simd<count_ones_in_halves>},
    {"clz b32", simd<count_leading_zeros<U32>>},
    {"clz b64", simd<count_leading_zeros<U64>>},
    {"brev b32", simd<reverse<U32>>},
    {"brev b64", scalar<reverse<U64>>},
    {"bfind s32", scalar<find_top_bit<S32, false>>},
    {"bfind u32", scalar<find_top_bit<U32, false>>},
    {"bfind s64", scalar<find_top_bit<S64, false>>},
    {"bfind u64", scalar<find_top_bit<U64, false>>},
    {"bfind shiftamt s32", scalar<find_top_bit<S32, true>>},
    {"bfind shiftamt u32", scalar<find_top_bit<U32, true>>},
    {"bfind shiftamt s64", scalar<find_top_bit<S64, true>>},
    {"bfind shiftamt u64", scalar<find_top_bit<U64, true>>},
    {"fns b32", scalar<find_nth_set_bit>},

    {"bfe s32", simd<extract_field<S32>>},
    {"bfe u32", simd<extract_field<U32>>},
    {"bfe s64", scalar<extract_field<S64>>},
    {"bfe u64", scalar<extract_field<U64>>},
    {"bfi b32", simd<insert_field>},
    {"bfi b64", insert_in_long},
    {"bmsk clamp b32", scalar<make_mask<true>>},
    {"bmsk wrap b32", scalar<make_mask<false>>},
    {"szext clamp s32", scalar<extend_from<S32, true>>},
    {"szext clamp u32", scalar<extend_from<U32, true>>},
    {"szext wrap s32", scalar<extend_from<S32, false>>},
    {"szext wrap u32", scalar<extend_from<U32, false>>},

    {"prmt b32", permute},
    {"prmt b32 f4e", scalar<permute_in_mode<0x3210, 0x4321, 0x5432, 0x6543>>},
    {"prmt b32 b4e", scalar<permute_in_mode<0x5670, 0x6701, 0x7012, 0x0123>>},
    {"prmt b32 rc8", scalar<permute_in_mode<0x0000, 0x1111, 0x2222, 0x3333>>},
    {"prmt b32 ecl", scalar<permute_in_mode<0x3210, 0x3211, 0x3222, 0x3333>>},
    {"prmt b32 ecr", scalar<permute_in_mode<0x0000, 0x1110, 0x2210, 0x3210>>},
    {"prmt b32 rc16", scalar<permute_in_mode<0x1010, 0x3232, 0x1010, 0x3232>>},
});

}  // namespace

Forms bit_forms() {
  return forms;
}

}  // namespace kerndiff::emulator
