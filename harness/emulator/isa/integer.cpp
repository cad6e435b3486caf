// Integer arithmetic. Where the low bits of a result depend only on the low bits of the inputs,
// one unsigned 32-bit function serves the 16-bit and the signed types too.

#include "harness/emulator/isa/primitives.hpp"
#include "harness/emulator/isa/table.hpp"
#include "harness/emulator/machine/batch.hpp"
#include "harness/emulator/machine/computation.hpp"

namespace kerndiff::emulator {
namespace {

using enum Linearity;

template <class T>
T negate(T a) {
  return -a;
}

template <class T>
BitsOf<T> absolute(T a) {
  return a < 0 ? -to_bits(a) : to_bits(a);
}

template <class T>
T minimum(T a, T b) {
  return b < a ? b : a;
}

template <class T>
T maximum(T a, T b) {
  return a < b ? b : a;
}

template <auto function, class T>
T rectified(T a, T b) {
  return maximum<T>(function(a, b), 0);
}

/// For words that are packed with several `T`.
template <auto function, class T>
U32 on_each_part(U32 a, U32 b) {
  U32 result = 0;
  for (unsigned shift = 0; shift < bits_in<U32>; shift += bits_in<T>) {
    const auto part = function(static_cast<T>(a >> shift), static_cast<T>(b >> shift));
    result |= U32{static_cast<std::make_unsigned_t<T>>(part)} << shift;
  }
  return result;
}

U32 negate_bytes(U32 a) {
  return on_each_part<subtract<U32>, U8>(0, a);
}

template <class T>
T add_saturating(T a, T b) {
  return static_cast<T>(clamp_to(S64{a} + b, bits_in<T>, std::is_signed_v<T>));
}

template <class T>
T subtract_saturating(T a, T b) {
  return static_cast<T>(clamp_to(S64{a} - b, bits_in<T>, std::is_signed_v<T>));
}

template <class T>
T multiply(T a, T b) {
  return a * b;
}

template <class T>
T multiply_add(T a, T b, T c) {
  return a * b + c;
}

template <class T, class Wide>
Wide multiply_wide(T a, T b) {
  return Wide{a} * Wide{b};
}

template <class T, class Wide>
T multiply_high(T a, T b) {
  return static_cast<T>(multiply_wide<T, Wide>(a, b) >> bits_in<T>);
}

template <class T, unsigned shift>
U32 multiply_24(T a, T b) {
  return static_cast<U32>(S64{static_cast<T>(a << 8) >> 8} * (static_cast<T>(b << 8) >> 8) >>
                          shift);
}

template <class T>
BitsOf<T> absolute_difference(T a, T b) {
  return a < b ? to_bits(b) - to_bits(a) : to_bits(a) - to_bits(b);
}

/// Decodes `d, a, b, c` as `d = function(a, b) + c`.
void decode_accumulation(Decoder& decoder, const Operation& function) {
  const unsigned words = function.signature.result_words;
  const Register term = decoder.temporary(words);
  decoder.compute(function, term, decoder.inputs_for(function.signature));
  const Operation& word_sum = decoder.has("sat") ? portable_operation<add_saturating<S32>>
                                                 : operation<add<U32>, Linearity::in_all>;
  decoder.compute(words == 1 ? word_sum : address_sum, decoder.output(0, words),
                  {term, decoder.input(3, words)});
}

template <auto function>
void accumulating(Decoder& decoder) {
  decode_accumulation(decoder, portable_operation<function>);
}

template <class T, class Wide>
BitsOf<Wide> multiply_add_wide(T a, T b, BitsOf<Wide> c) {
  return to_bits(multiply_wide<T, Wide>(a, b)) + c;
}

/// From products of 16-bit digits, which in SIMD is quicker than to widen and to split again.
Halves multiply_add_words(U32 a, U32 b, Halves c) {
  constexpr U32 digit = 0xffff;
  const U32 lowest = (a & digit) * (b & digit) + (c.low & digit);
  const U32 first = (a >> 16) * (b & digit) + (lowest >> 16) + (c.low >> 16);
  const U32 second = (a & digit) * (b >> 16) + (first & digit);
  return {second << 16 | (lowest & digit),
          (a >> 16) * (b >> 16) + (first >> 16) + (second >> 16) + c.high};
}

/// A quotient of words that is not whole is further from a whole number than a double's rounding
/// can move it. Divisors that may leave the result open count as 1 here.
template <class T, bool wants_remainder>
T divide_words(T dividend, T divisor) {
  const bool is_doubtful = divisor == 0 || (std::is_signed_v<T> && divisor == static_cast<T>(-1));
  const T safe = is_doubtful ? 1 : divisor;
  const auto quotient = static_cast<T>(static_cast<double>(dividend) / static_cast<double>(safe));
  return wants_remainder ? dividend - quotient * safe : quotient;
}

const Operation& word_division(bool is_signed, bool wants_remainder) {
  if (is_signed) {
    return wants_remainder ? operation<divide_words<S32, true>>
                           : operation<divide_words<S32, false>>;
  }
  return wants_remainder ? operation<divide_words<U32, true>> : operation<divide_words<U32, false>>;
}

bool has_doubtful_divisor(Batch& batch, Register divisor, bool is_signed) {
  return batch.registers.some_lane_holds(divisor, 0, batch.active()) ||
         (is_signed && batch.registers.some_lane_holds(divisor, ~Word{0}, batch.active()));
}

/// Division by zero gives all ones, as it was seen to on a card.
void division(Decoder& decoder) {
  const Type type = decoder.type();
  const bool wants_remainder = decoder.opcode() == "rem";
  const Register dividend = decoder.input(1, type.words());
  const Register divisor = decoder.input(2, type.words());
  const Register result = decoder.output(0, type.words());
  const Computation in_simd(decoder.settings(), word_division(type.is_signed(), wants_remainder),
                            result, std::array{dividend, divisor}, Rounding::nearest_even);
  const bool is_of_words = type.bits == 32 && result.words == 1;
  decoder.emit([=](Batch& batch) {
    if (is_of_words && !has_doubtful_divisor(batch, divisor, type.is_signed())) {
      return in_simd(batch);
    }
    const RegisterView dividends = batch.registers.view(dividend);
    const RegisterView divisors = batch.registers.view(divisor);
    const RegisterView results = batch.registers.view(result);
    const bool is_signed = type.is_signed();
    batch.active().for_each([&](Lane lane) {
      const U64 a = extend(dividends[lane], type.bits, is_signed);
      const U64 b = extend(divisors[lane], type.bits, is_signed);
      U64 quotient = 0;
      if (b == 0) {
        batch.note_unspecified("an integer division by zero");
        return results.set(lane, batch.open_results.instead_of(~U64{0}));
      }
      if (!is_signed) {
        quotient = a / b;
      } else if (b != ~U64{0}) {
        quotient = static_cast<S64>(a) / static_cast<S64>(b);
      } else {
        quotient = -a;
        if (a == ~low_bits(type.bits - 1)) {
          batch.note_unspecified("a division of the most negative integer by -1");
          return results.set(lane, batch.open_results.instead_of(wants_remainder ? 0 : quotient));
        }
      }
      results.set(lane, wants_remainder ? a - quotient * b : quotient);
    });
  });
}

template <class T>
T sum_with_carry(T a, T b, U32 carry) {
  return a + b + carry;
}

template <class T>
U32 carry_out(T a, T b, U32 carry) {
  const T sum = a + b + carry;
  return static_cast<U32>(((a & b) | ((a | b) & ~sum)) >> (bits_in<T> - 1));
}

/// Every link of a carry chain is one addition. A subtraction adds the complement, so the flag
/// means "no borrow", as it does on a card.
template <class T, class Signed, class Wide, class SignedWide>
void carry_chain(Decoder& decoder) {
  const std::string_view opcode = decoder.opcode();
  const bool subtracts = opcode.starts_with("sub");
  Register a = decoder.input(1, words_in<T>);
  Register b = decoder.input(2, words_in<T>);
  if (subtracts) {
    b = decoder.computed(operation<complement<T>>, {b});
  } else if (opcode.starts_with("mad")) {
    const Operation& high = decoder.type().is_signed()
                                ? operation<multiply_high<Signed, SignedWide>>
                                : operation<multiply_high<T, Wide>>;
    a = decoder.computed(decoder.has("hi") ? high : operation<multiply<T>>, {a, b});
    b = decoder.input(3, words_in<T>);
  }
  const Register carry = opcode.ends_with('c') ? carry_flag : decoder.constant(subtracts ? 1 : 0);
  const Register next_carry = decoder.computed(operation<carry_out<T>>, {a, b, carry});
  decoder.compute(operation<sum_with_carry<T>>, decoder.output(0, words_in<T>), {a, b, carry});
  if (decoder.has("cc")) {
    decoder.copy(carry_flag, next_carry);
  }
}

constexpr Decode carry_chain_32 = carry_chain<U32, S32, U64, S64>;
constexpr Decode carry_chain_64 = carry_chain<U64, S64, U128, S128>;

/// `count` is from 1 to 31.
template <class T>
Halves shift_wide(T a, U32 count) {
  return {static_cast<U32>(a) << (count % 32), static_cast<U32>(a >> ((32 - count) % 32))};
}

/// Mostly this scales an index by the size of an element, and a shift is much quicker in SIMD.
template <class T, class Wide>
void multiply_to_64_bits(Decoder& decoder) {
  const ptx::Operand& factor = decoder.operand(2);
  if (factor.form != ptx::Operand::Form::integer || !std::has_single_bit(factor.value) ||
      factor.value == 1 || factor.value >= sign_bit<T>) {
    return simd<multiply_wide<T, Wide>, in_either_factor>(decoder);
  }
  const Register whole = decoder.output(0, 2);
  decoder.compute(operation<shift_wide<T>, in_first>, whole.slice(0, 2),
                  {decoder.input(1), decoder.constant(std::countr_zero(factor.value))});
  decoder.extend(whole, 2, std::is_signed_v<T>);
}

constexpr auto forms = std::to_array<InstructionForm>({
    {"add s16|u16|s32|u32", simd<add<U32>, in_all>},
    {"add s64|u64", simd<add_halves, in_all>},
    {"add s16x2|u16x2", scalar<on_each_part<add<U32>, U16>>},
    {"add s8x4|u8x4", scalar<on_each_part<add<U32>, U8>>},
    {"add sat s32", scalar<add_saturating<S32>>},
    {"add sat u32", scalar<add_saturating<U32>>},
    {"add sat s16x2", scalar<on_each_part<add_saturating<S16>, S16>>},
    {"add sat u16x2", scalar<on_each_part<add_saturating<U16>, U16>>},
    {"add sat s8x4", scalar<on_each_part<add_saturating<S8>, S8>>},
    {"add sat u8x4", scalar<on_each_part<add_saturating<U8>, U8>>},
    {"sub s16|u16|s32|u32", simd<subtract<U32>, in_all>},
    {"sub s64|u64", simd<subtract<U64>, in_all>},
    {"sub s8x4|u8x4", scalar<on_each_part<subtract<U32>, U8>>},
    {"sub sat s32", scalar<subtract_saturating<S32>>},
    {"sub sat s8x4", scalar<on_each_part<subtract_saturating<S8>, S8>>},
    {"sub sat u8x4", scalar<on_each_part<subtract_saturating<U8>, U8>>},
    {"neg s16|s32", simd<negate<U32>, in_all>},
    {"neg s64", simd<negate<U64>, in_all>},
    {"neg s8x4", scalar<negate_bytes>},
    {"abs s16", simd<absolute<S16>>},
    {"abs s32", simd<absolute<S32>>},
    {"abs s64", simd<absolute<S64>>},

    {"mul lo s16|u16|s32|u32", simd<multiply<U32>, in_either_factor>},
    {"mul lo s64|u64", simd<multiply<U64>, in_either_factor>},
    {"mul hi s16", scalar<multiply_high<S16, S32>>},
    {"mul hi u16", scalar<multiply_high<U16, U32>>},
    {"mul hi s32", simd<multiply_high<S32, S64>>},
    {"mul hi u32", simd<multiply_high<U32, U64>>},
    {"mul hi s64", simd<multiply_high<S64, S128>>},
    {"mul hi u64", simd<multiply_high<U64, U128>>},
    {"mul wide s16", simd<multiply_wide<S16, S32>>},
    {"mul wide u16", simd<multiply_wide<U16, U32>>},
    {"mul wide s32", multiply_to_64_bits<S32, S64>},
    {"mul wide u32", multiply_to_64_bits<U32, U64>},
    {"mul24 lo s32", scalar<multiply_24<S32, 0>>},
    {"mul24 lo u32", scalar<multiply_24<U32, 0>>},
    {"mul24 hi s32", scalar<multiply_24<S32, 16>>},
    {"mul24 hi u32", scalar<multiply_24<U32, 16>>},

    {"mad lo s16|u16|s32|u32", simd<multiply_add<U32>, in_either_factor>},
    {"mad lo s64|u64", simd<multiply_add<U64>, in_either_factor>},
    {"mad hi s16", accumulating<multiply_high<S16, S32>>},
    {"mad hi u16", accumulating<multiply_high<U16, U32>>},
    {"mad hi sat? s32", accumulating<multiply_high<S32, S64>>},
    {"mad hi u32", accumulating<multiply_high<U32, U64>>},
    {"mad hi s64", accumulating<multiply_high<S64, S128>>},
    {"mad hi u64", accumulating<multiply_high<U64, U128>>},
    {"mad wide s16", accumulating<multiply_wide<S16, S32>>},
    {"mad wide u16", accumulating<multiply_wide<U16, U32>>},
    {"mad wide s32", simd<multiply_add_wide<S32, S64>, in_either_factor>},
    {"mad wide u32", simd<multiply_add_words, in_either_factor>},
    {"mad24 lo s32", accumulating<multiply_24<S32, 0>>},
    {"mad24 lo u32", accumulating<multiply_24<U32, 0>>},
    {"mad24 hi sat? s32", accumulating<multiply_24<S32, 16>>},
    {"mad24 hi u32", accumulating<multiply_24<U32, 16>>},
    {"sad s16", accumulating<absolute_difference<S16>>},
    {"sad u16", accumulating<absolute_difference<U16>>},
    {"sad s32", accumulating<absolute_difference<S32>>},
    {"sad u32", accumulating<absolute_difference<U32>>},
    {"sad s64", accumulating<absolute_difference<S64>>},
    {"sad u64", accumulating<absolute_difference<U64>>},

    {"div|rem s16|u16|s32|u32|s64|u64", division},

    {"min s16", simd<minimum<S16>>},
    {"min u16", simd<minimum<U16>>},
    {"min s32", simd<minimum<S32>, when_apart>},
    {"min u32", simd<minimum<U32>, when_apart>},
    {"min s64", simd<minimum<S64>>},
    {"min u64", simd<minimum<U64>>},
    {"min s16x2", scalar<on_each_part<minimum<S16>, S16>>},
    {"min u16x2", scalar<on_each_part<minimum<U16>, U16>>},
    {"min s8x4", scalar<on_each_part<minimum<S8>, S8>>},
    {"min u8x4", scalar<on_each_part<minimum<U8>, U8>>},
    {"min relu s8x4", scalar<on_each_part<rectified<minimum<S8>, S8>, S8>>},
    {"min relu s32", scalar<rectified<minimum<S32>, S32>>},
    {"min relu s16x2", scalar<on_each_part<rectified<minimum<S16>, S16>, S16>>},
    {"max s16", simd<maximum<S16>>},
    {"max u16", simd<maximum<U16>>},
    {"max s32", simd<maximum<S32>, when_apart>},
    {"max u32", simd<maximum<U32>, when_apart>},
    {"max s64", simd<maximum<S64>>},
    {"max u64", simd<maximum<U64>>},
    {"max s16x2", scalar<on_each_part<maximum<S16>, S16>>},
    {"max u16x2", scalar<on_each_part<maximum<U16>, U16>>},
    {"max s8x4", scalar<on_each_part<maximum<S8>, S8>>},
    {"max u8x4", scalar<on_each_part<maximum<U8>, U8>>},
    {"max relu s8x4", scalar<on_each_part<rectified<maximum<S8>, S8>, S8>>},
    {"max relu s32", scalar<rectified<maximum<S32>, S32>>},
    {"max relu s16x2", scalar<on_each_part<rectified<maximum<S16>, S16>, S16>>},

    {"add|sub cc s32|u32", carry_chain_32},
    {"add|sub cc s64|u64", carry_chain_64},
    {"addc|subc cc? s32|u32", carry_chain_32},
    {"addc|subc cc? s64|u64", carry_chain_64},
    {"mad lo|hi cc s32|u32", carry_chain_32},
    {"mad lo|hi cc s64|u64", carry_chain_64},
    {"madc lo|hi cc? s32|u32", carry_chain_32},
    {"madc lo|hi cc? s64|u64", carry_chain_64},
});

}  // namespace

Forms integer_forms() {
  return forms;
}

}  // namespace kerndiff::emulator
