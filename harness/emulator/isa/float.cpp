// Arithmetic on f32 and f64. The host's IEEE arithmetic does the exact operations, in the host's
// matching rounding mode; only the NaNs that it returns need to be replaced.

#include <cmath>

#include "harness/emulator/isa/fma_chain.hpp"
#include "harness/emulator/isa/primitives.hpp"
#include "harness/emulator/isa/table.hpp"
#include "harness/emulator/numeric/error_limit.hpp"
#include "harness/emulator/numeric/float_format.hpp"
#include "harness/emulator/numeric/special_function_unit.hpp"

namespace kerndiff::emulator {
namespace {

namespace unit = special_function_unit;

/// An f32 NaN is canonical. An f64 NaN is the first NaN among the inputs, made quiet.
template <class T>
T with_nan_rule(T result, T a, T b = 0, T c = 0) {
  if constexpr (std::is_same_v<T, float>) {
    return canonical(result);
  } else {
    U64 nan = std::isnan(c) ? to_bits(c) : 0xfff8'0000'0000'0000;
    nan = std::isnan(b) ? to_bits(b) : nan;
    nan = std::isnan(a) ? to_bits(a) : nan;
    return from_bits<T>(std::isnan(result) ? nan | U64{1} << 51 : to_bits(result));
  }
}

template <class T>
T sum(T a, T b) {
  return with_nan_rule(a + b, a, b);
}

template <class T>
T difference(T a, T b) {
  return with_nan_rule(a - b, a, b);
}

template <class T>
T product(T a, T b) {
  return with_nan_rule(a * b, a, b);
}

template <class T>
T fused(T a, T b, T c) {
  return with_nan_rule(std::fma(a, b, c), a, b, c);
}

template <class T>
T quotient(T a, T b) {
  return with_nan_rule(a / b, a, b);
}

template <class T>
T reciprocal(T a) {
  return with_nan_rule(1 / a, a);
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

/// Wraps `compute(result, inputs)` in the steps that `.ftz` and `.sat` stand for.
template <class Compute>
void with_modifiers(Decoder& decoder, Register result, std::vector<Register> inputs,
                    const Compute& compute) {
  const bool flushes = decoder.has("ftz");
  if (flushes) {
    for (Register& input : inputs) {
      input = decoder.computed(operation<flush_subnormal>, {input});
    }
  }
  compute(result, inputs);
  if (flushes) {
    decoder.compute(operation<flush_subnormal>, result, {result});
  }
  if (decoder.has("sat")) {
    decoder.compute(operation<clamp_to_unit<float>>, result, {result});
  }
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
    with_modifiers(decoder, decoder.output(0, words).slice(word, part_words), std::move(inputs),
                   [&](Register result, const std::vector<Register>& operands) {
                     decoder.compute(exact, result, operands, decoder.rounding());
                   });
  }
}

template <auto function>
void exact(Decoder& decoder) {
  decode_exact(decoder, operation<function>);
}

// The approximate instructions, scaled around the unit's range as ptxas scales them.

bool is_tiny(float x) {
  return std::abs(x) < 0x1p-126F;
}

bool is_huge(float x) {
  return std::abs(x) > 0x1p126F;
}

float approximate_quotient(float a, float b) {
  const float scale = is_tiny(b) ? 0x1p24F : 1;
  return a * scale * unit::reciprocal(b * scale);
}

float full_range_quotient(float a, float b) {
  return is_huge(b) ? approximate_quotient(a / 4, b / 4) : approximate_quotient(a, b);
}

float approximate_reciprocal(float x) {
  return full_range_quotient(1, x);
}

float approximate_square_root(float x) {
  return is_tiny(x) ? unit::square_root(x * 0x1p24F) * 0x1p-12F : unit::square_root(x);
}

float approximate_reciprocal_root(float x) {
  return is_tiny(x) ? unit::reciprocal_square_root(x * 0x1p24F) * 0x1p12F
                    : unit::reciprocal_square_root(x);
}

float approximate_log2(float x) {
  return is_tiny(x) ? unit::log2(x * 0x1p24F) - 24 : unit::log2(x);
}

float approximate_exp2(float x) {
  return x < -126 ? unit::exp2(x / 2) * unit::exp2(x / 2) : unit::exp2(x);
}

template <float (*function)(float)>
float of_radians(float x) {
  constexpr float turns_per_radian = 0.15915494F;
  const U64 turns = float32.encode(double{x} * turns_per_radian, Rounding::toward_zero);
  return function(from_bits<float>(static_cast<U32>(turns)));
}

/// The f64 seeds read and write only the high word. The unit sees a number from 1 up to 4, and
/// the rest of the exponent goes around it: halved for a root, and negated.
template <float (*function)(float), int root>
U64 seed(U64 bits) {
  constexpr U64 high_word = 0xffff'ffff'0000'0000;
  const auto x = from_bits<double>(float64.flush(bits & high_word));
  const int exponent = std::isnormal(x) ? std::ilogb(x) & ~1 : 0;
  const double reduced = function(static_cast<float>(std::scalbn(x, -exponent)));
  const double result = std::scalbn(reduced, -exponent / root);
  return (std::isnan(result) ? float64.nan() : float64.flush(to_bits(result))) & high_word;
}

double refined_reciprocal_root(double x) {
  return with_nan_rule(1 / std::sqrt(x), x);
}

void decode_approximate(Decoder& decoder, const Signature& signature,
                        U64 (*function)(const Inputs&), const ErrorLimit& limit) {
  const bool is_single = signature.result_words == 1;
  const auto compute = [function, is_single, limit,
                        lean = decoder.settings().lean](const Inputs& inputs) -> U64 {
    const U64 result = function(inputs);
    if (is_single && float32.is_nan(result)) {
      return canonical_nan;
    }
    const FloatFormat& format = is_single ? float32 : float64;
    return lean == Lean::nearest ? result
                                 : limit.lean(lean, format, result, format.decode(inputs[0]));
  };
  const Register result = decoder.output(0, signature.result_words);
  decoder.mark_approximate();
  if (!is_single) {
    return decoder.compute_each(compute, result, decoder.inputs_for(signature));
  }
  with_modifiers(decoder, result, decoder.inputs_for(signature),
                 [&](Register to, const std::vector<Register>& inputs) {
                   decoder.compute_each(compute, to, inputs);
                 });
}

template <auto function, const ErrorLimit& limit>
void approximate(Decoder& decoder) {
  decode_approximate(decoder, signature_of<function>, on_bits<function>, limit);
}

constexpr auto forms = std::to_array<InstructionForm>({
    {"add <rounding>? ftz? sat? f32|f32x2", exact<sum<float>>},
    {"add <rounding>? f64", exact<sum<double>>},
    {"sub <rounding>? ftz? sat? f32|f32x2", exact<difference<float>>},
    {"sub <rounding>? f64", exact<difference<double>>},
    {"mul <rounding>? ftz? sat? f32|f32x2", exact<product<float>>},
    {"mul <rounding>? f64", exact<product<double>>},
    {"fma|mad rn f32", decode_chained_fma},
    {"fma|mad <rounding> ftz? sat? f32|f32x2", exact<fused<float>>},
    {"fma|mad <rounding> f64", exact<fused<double>>},
    {"div <rounding> ftz? f32", exact<quotient<float>>},
    {"div <rounding> f64", exact<quotient<double>>},
    {"rcp <rounding> ftz? f32", exact<reciprocal<float>>},
    {"rcp <rounding> f64", exact<reciprocal<double>>},
    {"sqrt <rounding> ftz? f32", exact<square_root<float>>},
    {"sqrt <rounding> f64", exact<square_root<double>>},
    {"abs ftz? f32", exact<change_sign<float, false>>},
    {"abs f64", exact<change_sign<double, false>>},
    {"neg ftz? f32", exact<change_sign<float, true>>},
    {"neg f64", exact<change_sign<double, true>>},
    {"copysign f32", exact<copy_sign<float>>},
    {"copysign f64", exact<copy_sign<double>>},

    {"div approx ftz? f32", approximate<approximate_quotient, limit::two_ulps>},
    {"div full ftz? f32", approximate<full_range_quotient, limit::two_ulps>},
    {"rcp approx ftz? f32", approximate<approximate_reciprocal, limit::one_ulp>},
    {"sqrt approx ftz? f32", approximate<approximate_square_root, limit::square_root>},
    {"rsqrt approx ftz? f32", approximate<approximate_reciprocal_root, limit::reciprocal_root>},
    {"lg2 approx ftz? f32", approximate<approximate_log2, limit::logarithm>},
    {"ex2 approx ftz? f32", approximate<approximate_exp2, limit::two_ulps>},
    {"sin approx ftz? f32", approximate<of_radians<unit::sine>, limit::sine>},
    {"cos approx ftz? f32", approximate<of_radians<unit::cosine>, limit::sine>},
    {"tanh approx f32", approximate<unit::tanh, limit::tanh>},
    {"rcp approx ftz f64", approximate<seed<unit::reciprocal, 1>, limit::seed>},
    {"rsqrt approx ftz f64", approximate<seed<unit::reciprocal_square_root, 2>, limit::seed>},
    {"rsqrt approx f64", approximate<refined_reciprocal_root, limit::one_ulp>},
});

}  // namespace

Forms float_forms() {
  return forms;
}

}  // namespace kerndiff::emulator
