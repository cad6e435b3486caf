// cvt. A few common forms have SIMD rows; the general rules below them cover every form.

#include <algorithm>

#include "harness/emulator/isa/primitives.hpp"
#include "harness/emulator/isa/table.hpp"
#include "harness/emulator/numeric/float_format.hpp"

namespace kerndiff::emulator {
namespace {

template <class To, class From>
To cast(From value) {
  return static_cast<To>(value);
}

template <class T>
T nearest(T value) {
  return std::rint(value);
}

template <class T>
T unchanged(T value) {
  return value;
}

float nearest_integral(float value) {
  return canonical(std::rint(value));
}

/// The cast truncates, and never sees a value that is out of its range.
template <class T, T (*round)(T)>
S32 to_word(T unrounded) {
  constexpr T limit = 0x1p31;
  using Limits = std::numeric_limits<S32>;
  const T value = round(unrounded);
  S32 result = static_cast<S32>(std::abs(value) < limit ? value : 0);
  result = value >= limit ? Limits::max() : result;
  const bool is_lowest = std::is_same_v<T, double> ? !(value > -limit) : value <= -limit;
  return is_lowest ? Limits::min() : result;
}

/// Reads the low bits of a register as `type`, and writes them extended.
const Operation& extension_of(Type type) {
  switch (type.bits) {
    case 8:
      return type.is_signed() ? operation<cast<S8, S8>> : operation<cast<U8, U8>>;
    case 16:
      return type.is_signed() ? operation<cast<S16, S16>> : operation<cast<U16, U16>>;
    case 32:
      return type.is_signed() ? operation<cast<S32, S32>> : operation<cast<U32, U32>>;
    default:
      return operation<cast<U64, U64>>;
  }
}

void integer_to_integer(Decoder& decoder) {
  const Type to = decoder.type(0);
  const Type from = decoder.type(1);
  Register value = decoder.input(1, from.words());
  if (from.bits < to.bits) {
    const Register extended = decoder.temporary(to.words());
    decoder.compute(extension_of(from), extended, {value});
    value = extended;
  }
  decoder.compute(extension_of(to), decoder.output(0, to.words()), {value});
}

S128 integer_value(U64 bits, Type type) {
  const U64 extended = extend(bits, type.bits, type.is_signed());
  return type.is_signed() ? S128{static_cast<S64>(extended)} : S128{extended};
}

void convert_each(Decoder& decoder, LaneFunction function) {
  decoder.compute_each(std::move(function), decoder.output(0, decoder.type(0).words()),
                       {decoder.input(1, decoder.type(1).words())});
}

void saturate_integer(Decoder& decoder) {
  convert_each(decoder, [to = decoder.type(0), from = decoder.type(1)](const Inputs& inputs) {
    return clamp_to(integer_value(inputs[0], from), to.bits, to.is_signed());
  });
}

/// Two clamped values in the low bits. With bytes, the rest of the result comes from `c`.
void saturate_and_pack(Decoder& decoder) {
  const Type to = decoder.type(0);
  const auto pack = [to](const Inputs& inputs) {
    const auto narrow = [&](U64 value) {
      return clamp_to(static_cast<S32>(value), to.bits, to.is_signed()) & low_bits(to.bits);
    };
    return (inputs[2] << to.bits | narrow(inputs[0])) << to.bits | narrow(inputs[1]);
  };
  const Register rest = to.bits == 8 ? decoder.input(3) : decoder.constant(0);
  decoder.compute_each(pack, decoder.output(0), {decoder.input(1), decoder.input(2), rest});
}

void integer_to_float(Decoder& decoder) {
  convert_each(decoder, [to = format_of(decoder.type(0).name), from = decoder.type(1),
                         rounding = decoder.rounding(),
                         saturates = decoder.has("sat")](const Inputs& inputs) {
    S128 value = integer_value(inputs[0], from);
    value = saturates ? std::clamp<S128>(value, 0, 1) : value;
    return to.encode(value < 0, static_cast<U64>(value < 0 ? -value : value), 0, rounding);
  });
}

/// Clamps. NaN gives 0, except that with 64 bits on either side it gives the top bit alone.
void float_to_integer(Decoder& decoder) {
  const Type to = decoder.type(0);
  const FloatFormat from = format_of(decoder.type(1).name);
  const U64 top_bit = extend(U64{1} << (to.bits - 1), to.bits, to.is_signed());
  convert_each(
      decoder,
      [to, from, rounding = decoder.rounding(), flushes = decoder.has("ftz") && from == float32,
       nan = from == float64 || to.bits == 64 ? top_bit : 0](const Inputs& inputs) {
        if (from.is_nan(inputs[0])) {
          return nan;
        }
        const double value = from.decode(flushes ? from.flush(inputs[0]) : inputs[0]);
        const double integral = std::clamp(round_to_integral(value, rounding), -0x1p65, 0x1p65);
        return clamp_to(static_cast<S128>(integral), to.bits, to.is_signed());
      });
}

/// One element of a conversion between float types.
class FloatConversion {
 public:
  explicit FloatConversion(const Decoder& decoder)
      : to_(format_of(decoder.type(0).name)),
        from_(format_of(decoder.type(1).name)),
        rounding_(decoder.rounding()),
        to_integral_(decoder.has("rni") || decoder.has("rzi") || decoder.has("rmi") ||
                     decoder.has("rpi")),
        // Against the manual, cards do not flush on the way to f16.
        flushes_input_(decoder.has("ftz") && from_ == float32 && to_ != float16),
        flushes_result_(decoder.has("ftz") && to_ == float32),
        saturates_(decoder.has("sat")),
        rectifies_(decoder.has("relu")),
        stays_finite_(decoder.has("satfinite")) {}

  U64 operator()(U64 bits) const {
    if (from_.is_nan(bits) && !saturates_) {
      return convert_nan(bits);
    }
    double value = from_.decode(flushes_input_ ? from_.flush(bits) : bits);
    value = to_integral_ ? round_to_integral(value, rounding_) : value;
    value = saturates_ ? clamp_to_unit(value) : value;
    value = rectifies_ && value <= 0 ? 0 : value;
    const U64 result = to_.encode(value, rounding_);
    if (stays_finite_ && to_.magnitude(result) > to_.largest()) {
      return (result & to_.sign()) | to_.largest();
    }
    return flushes_result_ ? to_.flush(result) : result;
  }

 private:
  U64 convert_nan(U64 bits) const {
    if (to_ == float64) {
      return to_bits(from_.decode(flushes_input_ ? from_.nan() : bits));
    }
    if (to_ == float32 && from_ == float64) {
      return to_bits(static_cast<float>(from_.decode(bits)));
    }
    return to_ == float32 && from_ == brain_float16 ? static_cast<U32>(bits << 16) : to_.nan();
  }

  FloatFormat to_;
  FloatFormat from_;
  Rounding rounding_;
  bool to_integral_;
  bool flushes_input_;
  bool flushes_result_;
  bool saturates_;
  bool rectifies_;
  bool stays_finite_;
};

void float_to_float(Decoder& decoder) {
  // A tf32 is kept in the top bits of a word.
  const unsigned shift = decoder.type(0).bits - format_of(decoder.type(0).name).bits();
  convert_each(decoder, [convert = FloatConversion(decoder), shift](const Inputs& inputs) {
    return convert(inputs[0]) << shift;
  });
}

/// The first input goes to the upper half.
void two_floats_to_pair(Decoder& decoder) {
  const auto pack = [convert = FloatConversion(decoder),
                     bits = decoder.type(0).bits / 2](const Inputs& inputs) {
    return convert(inputs[0]) << bits | convert(inputs[1]);
  };
  decoder.compute_each(pack, decoder.output(0), {decoder.input(1), decoder.input(2)});
}

void pair_to_pair(Decoder& decoder) {
  convert_each(decoder, [convert = FloatConversion(decoder), to_bits = decoder.type(0).bits / 2,
                         from_bits = decoder.type(1).bits / 2](const Inputs& inputs) {
    return convert(inputs[0] >> from_bits) << to_bits | convert(inputs[0]);
  });
}

constexpr auto forms = std::to_array<InstructionForm>({
    {"cvt s64|u64 s32", simd<cast<S64, S32>>},
    {"cvt s64|u64 u32", simd<cast<U64, U32>>},
    {"cvt rn f32 s32", simd<cast<float, S32>>},
    {"cvt rn f32 u32", simd<cast<float, U32>>},
    {"cvt rn f64 s32", simd<cast<double, S32>>},
    {"cvt rn f32 f64", simd<cast<float, double>>},
    {"cvt f64 f32", simd<cast<double, float>>},
    {"cvt sat f32 f32", simd<clamp_to_unit<float>>},
    {"cvt rni f32 f32", simd<nearest_integral>},
    {"cvt rni s32 f32", simd<to_word<float, nearest>>},
    {"cvt rzi s32 f32", simd<to_word<float, unchanged>>},
    {"cvt rni s32 f64", simd<to_word<double, nearest>>},
    {"cvt rzi s32 f64", simd<to_word<double, unchanged>>},

    {"cvt <integer> <integer>", integer_to_integer},
    {"cvt sat <integer> <integer>", saturate_integer},
    {"cvt pack sat s16|u16 s32", saturate_and_pack},
    {"cvt pack sat s8|u8 s32 b32", saturate_and_pack},
    {"cvt <rounding> ftz? sat? <float> <integer>", integer_to_float},
    {"cvt <integral> ftz? sat? <integer> <float>", float_to_integer},
    {"cvt <rounding>|<integral>? ftz? sat? relu? satfinite? <float> <float>", float_to_float},
    {"cvt rn|rz|rna relu? satfinite? tf32 f32", float_to_float},
    {"cvt rn|rz relu? satfinite? f16x2|bf16x2 f32", two_floats_to_pair},
    {"cvt rn relu? satfinite e4m3x2|e5m2x2 f32", two_floats_to_pair},
    {"cvt rn relu? satfinite e4m3x2|e5m2x2 f16x2|bf16x2", pair_to_pair},
    {"cvt rn relu? f16x2|bf16x2 e4m3x2|e5m2x2", pair_to_pair},
});

}  // namespace

Forms conversion_forms() {
  return forms;
}

}  // namespace kerndiff::emulator
