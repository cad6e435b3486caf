// Arithmetic on f32 and f64. The host's IEEE arithmetic does the exact operations, in the host's
// matching rounding mode; only the NaNs that it returns need to be replaced.

#include <cmath>

#include "harness/emulator/isa/pipeline.hpp"
#include "harness/emulator/isa/primitives.hpp"
#include "harness/emulator/isa/table.hpp"

namespace kerndiff::emulator {
namespace {

// Of several f64 NaNs, a card was seen to take `b`, then `c`, then `a`.

template <class T>
T sum(T a, T b) {
  return with_nan_rule(a + b, b, a);
}

template <class T>
T difference(T a, T b) {
  return with_nan_rule(a - b, b, a);
}

template <class T>
T product(T a, T b) {
  return with_nan_rule(a * b, b, a);
}

template <class T>
T fused(T a, T b, T c) {
  return with_nan_rule(std::fma(a, b, c), b, c, a);
}

template <class T>
T quotient(T a, T b) {
  return with_nan_rule(a / b, a, b);
}

template <class T>
T reciprocal(T a) {
  return with_nan_rule(1 / a, a);
}

/// A card flushes a result that is subnormal before it is rounded.
float reciprocal_or_zero(float a) {
  return std::abs(a) > 0x1p126F ? std::copysign(0.0F, a) : reciprocal(a);
}

template <class T>
T square_root(T a) {
  return with_nan_rule(std::sqrt(a), a);
}

/// An f64 NaN passes through `abs` and `neg` untouched, sign included.
template <class T, bool negates>
T change_sign(T a) {
  const T nan = std::is_same_v<T, float> ? from_bits<T>(canonical_nan) : a;
  const T changed = negates ? -a : std::abs(a);
  return std::isnan(a) ? nan : changed;
}

template <class T>
T copy_sign(T sign, T magnitude) {
  return std::copysign(magnitude, sign);
}

/// An f32x2 is two rows, so it is the f32 operation on each.
void decode_exact(Decoder& decoder, const Operation& exact) {
  const unsigned words = decoder.type().words();
  const unsigned part_words = exact.signature.result_words;
  for (unsigned word = 0; word < words; word += part_words) {
    std::vector<Register> inputs(exact.signature.arity);
    for (std::size_t index = 0; index < inputs.size(); ++index) {
      inputs[index] = decoder.input(index + 1, words).slice(word, part_words);
    }
    const Register result = decoder.output(0, words).slice(word, part_words);
    decoder.compute(exact, result, inputs, decoder.rounding());
    if (decoder.has("sat")) {
      decoder.compute(operation<clamp_to_unit<float>>, result, {result});
    }
  }
}

template <auto function>
void exact(Decoder& decoder) {
  if constexpr (signature_of<function>.result_words == 1) {
    if (decoder.has("ftz")) {
      return decode_exact(decoder, operation<flushing<function>>);
    }
  }
  decode_exact(decoder, operation<function>);
}

/// All inputs but the last are halves, which are exact as f32.
template <auto function>
void mixed_precision(Decoder& decoder) {
  const FloatFormat half = format_of(decoder.type(1).name);
  std::vector<Register> inputs = decoder.inputs_for(signature_of<function>);
  for (Register& input : std::span(inputs).first(inputs.size() - 1)) {
    input = Pipeline(decoder, input).widen(half, 0, false).value();
  }
  const Register result = decoder.output(0);
  decoder.compute(operation<function>, result, inputs, decoder.rounding());
  if (decoder.has("sat")) {
    decoder.compute(operation<clamp_to_unit<float>>, result, {result});
  }
}

constexpr auto forms = std::to_array<InstructionForm>({
    {"add <rounding>? ftz? sat? f32|f32x2", exact<sum<float>>},
    {"add <rounding>? f64", exact<sum<double>>},
    {"sub <rounding>? ftz? sat? f32|f32x2", exact<difference<float>>},
    {"sub <rounding>? f64", exact<difference<double>>},
    {"mul <rounding>? ftz? sat? f32|f32x2", exact<product<float>>},
    {"mul <rounding>? f64", exact<product<double>>},
    {"fma|mad <rounding> ftz? sat? f32|f32x2", exact<fused<float>>},
    {"fma|mad <rounding> f64", exact<fused<double>>},
    {"div <rounding> ftz? f32", exact<quotient<float>>},
    {"div <rounding> f64", exact<quotient<double>>},
    {"rcp <rounding> f32", exact<reciprocal<float>>},
    {"rcp <rounding> ftz f32", exact<reciprocal_or_zero>},
    // The manual has no `.ftz` here. ptxas takes it, and gives the same code as without.
    {"rcp <rounding> ftz? f64", exact<reciprocal<double>>},
    {"sqrt <rounding> ftz? f32", exact<square_root<float>>},
    {"sqrt <rounding> f64", exact<square_root<double>>},
    {"abs ftz? f32", exact<change_sign<float, false>>},
    {"abs f64", exact<change_sign<double, false>>},
    {"neg ftz? f32", exact<change_sign<float, true>>},
    {"neg f64", exact<change_sign<double, true>>},
    {"copysign f32", exact<copy_sign<float>>},
    {"copysign f64", exact<copy_sign<double>>},

    {"add <rounding>? sat? f32 f16|bf16", mixed_precision<sum<float>>},
    {"sub <rounding>? sat? f32 f16|bf16", mixed_precision<difference<float>>},
    {"fma <rounding> sat? f32 f16|bf16", mixed_precision<fused<float>>},
});

}  // namespace

Forms float_forms() {
  return forms;
}

}  // namespace kerndiff::emulator
