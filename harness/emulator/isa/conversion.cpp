// cvt. Every conversion that has a float on either side is a few steps, by way of f32 or f64.

#include <algorithm>

#include "harness/emulator/isa/pipeline.hpp"
#include "harness/emulator/isa/primitives.hpp"
#include "harness/emulator/isa/table.hpp"
#include "harness/emulator/numeric/integer_conversion.hpp"
#include "harness/emulator/numeric/narrow_float.hpp"

namespace kerndiff::emulator {
namespace {

template <class To, class From>
To cast(From value) {
  return static_cast<To>(value);
}

/// The low bits of `value`, read as `type` and extended to fill `result`.
void extend_into(Decoder& decoder, Register result, Register value, Type type) {
  if (type.bits == 8) {
    decoder.compute(type.is_signed() ? operation<cast<S8, S8>> : operation<cast<U8, U8>>, result,
                    {value});
  } else if (type.bits == 16) {
    decoder.compute(type.is_signed() ? operation<cast<S16, S16>> : operation<cast<U16, U16>>,
                    result, {value});
  } else {
    decoder.copy(result.slice(0, type.words()), value);
    decoder.extend(result, type.words(), type.is_signed());
  }
}

void integer_to_integer(Decoder& decoder) {
  const Type to = decoder.type(0);
  const Type from = decoder.type(1);
  const Register value = decoder.input(1, from.words());
  const Register result = decoder.output(0, to.words());
  if (from.bits >= to.bits) {
    return extend_into(decoder, result, value, to);
  }
  extend_into(decoder, result.slice(0, to.words()), value, from);
  if (to.bits == 16) {
    return extend_into(decoder, result, result, to);
  }
  decoder.extend(result, to.words(), to.is_signed());
}

S128 integer_value(U64 bits, Type type) {
  const U64 extended = extend(bits, type.bits, type.is_signed());
  return type.is_signed() ? S128{static_cast<S64>(extended)} : S128{extended};
}

void saturate_integer(Decoder& decoder) {
  const Type to = decoder.type(0);
  const Type from = decoder.type(1);
  const auto clamp = [to, from](const Inputs& inputs) {
    return clamp_to(integer_value(inputs[0], from), to.bits, to.is_signed());
  };
  decoder.compute_each(clamp, decoder.output(0, to.words()), {decoder.input(1, from.words())});
}

/// Two clamped values in the low bits. With bytes or less, the rest of the result comes from `c`.
void saturate_and_pack(Decoder& decoder) {
  const Type to = decoder.type(0);
  const auto pack = [to](const Inputs& inputs) {
    const auto narrow = [&](U64 value) {
      return clamp_to(static_cast<S32>(value), to.bits, to.is_signed()) & low_bits(to.bits);
    };
    return (inputs[2] << to.bits | narrow(inputs[0])) << to.bits | narrow(inputs[1]);
  };
  const Register rest = to.bits <= 8 ? decoder.input(3) : decoder.constant(0);
  decoder.compute_each(pack, decoder.output(0), {decoder.input(1), decoder.input(2), rest});
}

template <bool is_signed>
float long_to_float(Halves value) {
  return static_cast<float>(long_to_sticky_double<is_signed>(value));
}

template <bool is_signed>
float long_to_odd(Halves value) {
  return rounded_to_odd(long_to_sticky_double<is_signed>(value));
}

/// To an f64, an f32, or an f32 that is ready to be narrowed.
template <bool is_signed>
const Operation& from_long(const FloatFormat& to) {
  if (to == float64) {
    return operation<long_to_double<is_signed>>;
  }
  return to == float32 ? operation<long_to_float<is_signed>> : operation<long_to_odd<is_signed>>;
}

void integer_to_float(Decoder& decoder) {
  const FloatFormat to = format_of(decoder.type(0).name);
  const Type from = decoder.type(1);
  const bool is_narrow = to.bits() < float32.bits();
  const bool is_direct = from.bits < 32 || (from.name == "s32" && !is_narrow);
  Register integer = decoder.input(1, from.words());
  if (from.bits < (is_direct ? 32 : 64)) {
    const Register extended = decoder.temporary(is_direct ? 1 : 2);
    extend_into(decoder, extended, integer, from);
    integer = extended;
  }
  const Operation& direct =
      to == float64 ? operation<cast<double, S32>> : operation<cast<float, S32>>;
  const Operation& general = from.is_signed() ? from_long<true>(to) : from_long<false>(to);
  Pipeline value(decoder, integer);
  value.then(is_direct ? direct : general, {},
             is_narrow ? Rounding::nearest_even : decoder.rounding());
  value.clamp(to == float64);
  if (is_narrow) {
    value.narrow(to, decoder.rounding());
  }
  value.finish(decoder.output(0, decoder.type(0).words()));
}

template <class T, Rounding rounding>
T integral(T value) {
  switch (rounding) {
    case Rounding::toward_zero:
      return with_nan_rule(std::trunc(value), value);
    case Rounding::down:
      return with_nan_rule(std::floor(value), value);
    case Rounding::up:
      return with_nan_rule(std::ceil(value), value);
    default:
      return with_nan_rule(std::rint(value), value);
  }
}

template <class T>
const Operation& to_integral(Rounding rounding) {
  using enum Rounding;
  static constexpr std::array operations{
      &operation<integral<T, nearest_even>>, &operation<integral<T, toward_zero>>,
      &operation<integral<T, down>>, &operation<integral<T, up>>};
  return *operations.at(static_cast<std::size_t>(rounding));
}

/// NaN gives 0, except that from an f64 it gives the top bit alone.
template <class T>
U32 to_clamped_word(T value, S32 lowest, S32 highest) {
  const S32 result = std::min(std::max(to_signed_word(value), lowest), highest);
  const S32 top_bit = lowest < 0 ? lowest : highest / 2 + 1;
  return std::is_same_v<T, double> && std::isnan(value) ? top_bit : result;
}

template <class T>
U32 to_u32(T value) {
  const U32 result = to_unsigned_word(value);
  return std::is_same_v<T, double> && std::isnan(value) ? sign_bit<U32> : result;
}

template <class T>
void round_to_integer(Decoder& decoder, Pipeline& value) {
  const Type to = decoder.type(0);
  if (decoder.rounding() != Rounding::toward_zero) {
    value.then(to_integral<T>(decoder.rounding()));
  }
  if (to.bits == 64) {
    value.then(to.is_signed() ? operation<to_long<T, true>> : operation<to_long<T, false>>);
  } else if (to.name == "u32") {
    value.then(operation<to_u32<T>>);
  } else {
    const U64 highest = low_bits(to.is_signed() ? to.bits - 1 : to.bits);
    value.then(operation<to_clamped_word<T>>,
               {decoder.constant(to.is_signed() ? ~highest : 0), decoder.constant(highest)});
  }
  value.finish(decoder.output(0, to.words()), to.is_signed());
}

void float_to_integer(Decoder& decoder) {
  const FloatFormat from = format_of(decoder.type(1).name);
  Pipeline value(decoder, decoder.input(1, decoder.type(1).words()));
  value.widen(from, 0, decoder.has("ftz") && from == float32);
  (from == float64 ? round_to_integer<double> : round_to_integer<float>)(decoder, value);
}

/// Every range reduction has this, so it is one step.
S32 nearest_word(float value) {
  return to_signed_word(std::rint(value));
}

double quiet(double value) {
  return with_nan_rule(value, value);
}

float double_to_odd(double value) {
  return rounded_to_odd(value);
}

/// From an f64 to an f16, a card keeps a NaN's sign and leading payload.
U32 with_payload_of(U32 half, Halves source) {
  const U32 nan = (source.high >> 16 & 0x8000) | 0x7e00 | (source.high >> 10 & 0x3ff);
  return half == float16.nan() ? nan : half;
}

/// One element of a conversion between float types.
Pipeline converted(Decoder& decoder, std::size_t operand, unsigned element) {
  const FloatFormat to = format_of(decoder.type(0).name);
  const FloatFormat from = format_of(decoder.type(1).name);
  const Rounding rounding = decoder.rounding();
  // Against the manual, cards do not flush on the way to f16.
  const bool flushes_input = decoder.has("ftz") && from == float32 && to != float16;
  const bool is_double = from == float64;

  Pipeline value(decoder, decoder.input(operand, decoder.type(1).words()));
  value.widen(from, element, flushes_input);
  if (decoder.has("rni") || decoder.has("rzi") || decoder.has("rmi") || decoder.has("rpi")) {
    value.then(is_double ? to_integral<double>(rounding) : to_integral<float>(rounding));
  }
  value.clamp(is_double);
  if (to.bits() < float32.bits()) {
    if (is_double) {
      value.then(operation<double_to_odd>);
    }
    return value.narrow(to, rounding, decoder.has("satfinite"));
  }
  if (decoder.has("satfinite")) {
    decoder.refuse();
  }
  const bool keeps_payload = to == float64 ? !flushes_input : is_double || from == brain_float16;
  if (!keeps_payload && !decoder.has("sat")) {
    value.then(operation<canonical>);
  }
  if (to == float64) {
    return value.then(is_double ? operation<quiet> : operation<cast<double, float>>);
  }
  if (is_double) {
    value.then(operation<cast<float, double>>, {}, rounding);
  }
  return decoder.has("ftz") ? value.then(operation<flush_subnormal>) : value;
}

void double_to_half(Decoder& decoder) {
  converted(decoder, 1, 0)
      .then(operation<with_payload_of>, {decoder.input(1, 2)})
      .finish(decoder.output(0));
}

void float_to_float(Decoder& decoder) {
  finish_elements(decoder, decoder.type(0),
                  [&](unsigned element) { return converted(decoder, 1, element); });
}

/// A tf32 is kept in the top bits of a word.
void float_to_tensor_float(Decoder& decoder) {
  converted(decoder, 1, 0)
      .above(decoder.constant(0), float32.bits() - tensor_float32.bits())
      .finish(decoder.output(0));
}

/// On a card a NaN only loses its low bits, even if that makes it an infinity.
U32 nearest_tensor_float(float value) {
  constexpr U32 last_place = 1 << (float32.fraction_bits - tensor_float32.fraction_bits);
  return (to_bits(value) + (std::isnan(value) ? 0 : last_place / 2)) & -last_place;
}

/// The first input goes to the upper half.
void two_floats_to_pair(Decoder& decoder) {
  finish_elements(decoder, decoder.type(0),
                  [&](unsigned element) { return converted(decoder, 2 - element, 0); });
}

/// Adds `random` to the digits that `format` drops, and then drops them.
U64 round_stochastically(const FloatFormat& format, double value, U64 random, bool stays_finite) {
  const int lowest_exponent = 1 - format.bias();
  const int exponent = std::isnormal(value) ? std::ilogb(value) : lowest_exponent;
  const int last_place =
      std::max(exponent, lowest_exponent) - static_cast<int>(float32.fraction_bits);
  const U64 addend = random & low_bits(float32.fraction_bits - format.fraction_bits);
  const double magnitude = std::abs(value) + std::ldexp(static_cast<double>(addend), last_place);
  const U64 sign = std::signbit(value) ? format.sign() : 0;
  if (magnitude >= std::ldexp(2, format.bias())) {
    return sign | (format.largest() + (stays_finite ? 0 : 1));
  }
  return format.encode(std::copysign(magnitude, value), Rounding::toward_zero);
}

void two_floats_stochastically(Decoder& decoder) {
  const auto pack = [format = format_of(decoder.type(0).name),
                     stays_finite = decoder.has("satfinite")](const Inputs& inputs) {
    const auto half = [&](U64 bits, U64 random) {
      return round_stochastically(format, float32.decode(bits), random, stays_finite);
    };
    return half(inputs[0], inputs[2] >> format.bits()) << format.bits() |
           half(inputs[1], inputs[2]);
  };
  const auto clamped = [&](std::size_t operand) {
    return Pipeline(decoder, decoder.input(operand)).clamp().value();
  };
  decoder.compute_each(pack, decoder.output(0), {clamped(1), clamped(2), decoder.input(3)});
}

// A ue8m0 is a scale: the exponent field of an f32, without a sign, a zero or an infinity.

constexpr U32 scale_nan = 0xff;
/// The lowest scale, 2^-127, as an f32.
constexpr U32 lowest_scale = 0x0040'0000;

template <bool rounds_up>
U32 to_scale(float value, U32 ceiling) {
  const U32 magnitude = to_bits(value) & ~sign_bit<float>;
  const U32 increment = rounds_up && magnitude > lowest_scale ? 0x007f'ffff : 0;
  const U32 exponent = (magnitude + increment) >> float32.fraction_bits;
  return std::isnan(value) ? scale_nan : std::min(exponent, ceiling);
}

U32 scale_to_brain_float(U32 pair, U32 shift) {
  const U32 scale = pair >> (shift % 32) & 0xff;
  const U32 number = scale == 0 ? lowest_scale >> 16 : scale << brain_float16.fraction_bits;
  return scale == scale_nan ? static_cast<U32>(brain_float16.nan()) : number;
}

void floats_to_scales(Decoder& decoder) {
  const Type from = decoder.type(1);
  const Register ceiling = decoder.constant(decoder.has("satfinite") ? scale_nan - 1 : scale_nan);
  finish_elements(decoder, decoder.type(0), [&](unsigned element) {
    return Pipeline(decoder, decoder.input(from.is_pair() ? 1 : 2 - element))
        .widen(format_of(from.name), element, false)
        .then(decoder.has("rp") ? operation<to_scale<true>> : operation<to_scale<false>>,
              {ceiling});
  });
}

void scales_to_floats(Decoder& decoder) {
  finish_elements(decoder, decoder.type(0), [&](unsigned element) {
    return Pipeline(decoder, decoder.input(1))
        .then(operation<scale_to_brain_float>, {decoder.constant(element * U64{8})});
  });
}

constexpr auto forms = std::to_array<InstructionForm>({
    {"cvt rni s32 f32", simd<nearest_word>},
    {"cvt <integer> <integer>", integer_to_integer},
    {"cvt sat <integer> <integer>", saturate_integer},
    {"cvt pack sat s16|u16 s32", saturate_and_pack},
    {"cvt pack sat s8|u8|s4|u4|s2|u2 s32 b32", saturate_and_pack},
    {"cvt <rounding> ftz? sat? <float> <integer>", integer_to_float},
    {"cvt <integral> ftz? sat? <integer> <float>", float_to_integer},
    {"cvt <rounding> f16 f64", double_to_half},
    {"cvt <rounding>|<integral>? ftz? sat? relu? satfinite? <float> <float>", float_to_float},
    {"cvt rna tf32 f32", simd<nearest_tensor_float>},
    {"cvt rn|rz|rna relu? satfinite? tf32 f32", float_to_tensor_float},
    {"cvt rn|rz relu? satfinite? f16x2|bf16x2 f32", two_floats_to_pair},
    {"cvt rn relu? satfinite <tiny_pair> f32", two_floats_to_pair},
    {"cvt rn relu? satfinite <tiny_pair> f16x2|bf16x2", float_to_float},
    {"cvt rn relu? f16x2|bf16x2 <tiny_pair>", float_to_float},
    {"cvt rs relu? satfinite? f16x2|bf16x2 f32", two_floats_stochastically},
    {"cvt rz|rp satfinite? ue8m0x2 f32|bf16x2", floats_to_scales},
    {"cvt rn bf16x2 ue8m0x2", scales_to_floats},
});

}  // namespace

Forms conversion_forms() {
  return forms;
}

}  // namespace kerndiff::emulator
