// The approximate instructions on f32 and f64, scaled around the range of the special-function unit
// as ptxas scales them.

#include <cmath>

#include "harness/emulator/isa/primitives.hpp"
#include "harness/emulator/isa/table.hpp"
#include "harness/emulator/numeric/error_limit.hpp"
#include "harness/emulator/numeric/special_function_unit.hpp"

namespace kerndiff::emulator {
namespace {

namespace unit = special_function_unit;

bool is_tiny(float x) {
  return std::abs(x) < 0x1p-126F;
}

float quotient(float a, float b) {
  const float scale = is_tiny(b) ? 0x1p24F : 1;
  return a * scale * unit::reciprocal(b * scale);
}

float full_range_quotient(float a, float b) {
  const float scale = std::abs(b) > 0x1p126F ? 0.25F : 1;
  return quotient(a * scale, b * scale);
}

float reciprocal(float x) {
  return full_range_quotient(1, x);
}

/// Brings a subnormal into the unit's range.
float enlarged(float x) {
  return x * (is_tiny(x) ? 0x1p24F : 1);
}

float square_root(float x) {
  return unit::square_root(enlarged(x)) * (is_tiny(x) ? 0x1p-12F : 1);
}

float reciprocal_root(float x) {
  return unit::reciprocal_square_root(enlarged(x)) * (is_tiny(x) ? 0x1p12F : 1);
}

float logarithm(float x) {
  return unit::log2(enlarged(x)) - (is_tiny(x) ? 24.0F : 0.0F);
}

float power_of_two(float x) {
  const float power = unit::exp2(x * (x < -126 ? 0.5F : 1));
  return power * (x < -126 ? power : 1);
}

/// The product is exact as a double, and is cut to a float's digits.
template <float (*function)(float)>
float of_radians(float x) {
  constexpr float turns_per_radian = 0.15915494F;
  constexpr U64 extra_digits = low_bits(float64.fraction_bits - float32.fraction_bits);
  const auto turns = from_bits<double>(to_bits(double{x} * turns_per_radian) & ~extra_digits);
  return function(static_cast<float>(std::abs(turns) < 0x1p-126 ? turns * 0 : turns));
}

/// The f64 seeds read and write only the high word. The unit sees a number from 1 up to 4, and
/// the rest of the exponent goes around it: halved for a root, and negated.
template <float (*function)(float), int root>
Halves seed(Halves x) {
  constexpr S32 exponent_unit = 1 << 20;
  constexpr S32 infinity = 0x7ff0'0000;
  constexpr S32 rebias = (float64.bias() - float32.bias()) * exponent_unit;
  constexpr U32 sign = sign_bit<float>;
  const auto magnitude = static_cast<S32>(x.high & ~sign);
  const S32 exponent = (magnitude - float64.bias() * exponent_unit) & (-2 * exponent_unit);
  U32 reduced = static_cast<U32>(magnitude - exponent - rebias) << 3;
  reduced = magnitude < exponent_unit ? 0 : reduced;
  reduced = magnitude >= infinity ? static_cast<U32>(magnitude) << 3 : reduced;

  const float result = function(from_bits<float>((reduced & ~sign) | (x.high & sign)));
  auto high = static_cast<S32>(((to_bits(result) & ~sign) >> 3) + rebias - exponent / root);
  high = high < exponent_unit ? 0 : high;
  high = result == 0 ? 0 : high;
  high = std::abs(result) == HUGE_VALF ? infinity : high;
  return {0, std::isnan(result) ? canonical_nan : high | (to_bits(result) & sign)};
}

/// One correction of the seed, with the roundings that give a card's recorded results.
double refined_reciprocal_root(double x) {
  const bool is_subnormal = x < 0x1p-1022;
  const double scaled = x * (is_subnormal ? 0x1p54 : 1);
  const Halves top =
      seed<unit::reciprocal_square_root, 2>({0, static_cast<U32>(to_bits(scaled) >> 32)});
  const auto estimate = from_bits<double>(U64{top.high} << 32);
  const double error = std::fma(-scaled, estimate * estimate, 1);
  const double root = std::fma(std::fma(error, 0.375, 0.5), estimate * error, estimate);
  const bool is_regular = x > 0 && x < HUGE_VAL;
  const double special = with_nan_rule(std::isnan(x) ? x : estimate, x);
  return is_regular ? root * (is_subnormal ? 0x1p27 : 1) : special;
}

template <auto function, class... Floats>
float made_canonical(Floats... inputs) {
  return canonical(function(inputs...));
}

/// With `.ftz`, the result is flushed after the bias is applied.
void decode_leaning(Decoder& decoder, const Operation& nearest, const ErrorLimit& limit) {
  const unsigned words = nearest.signature.result_words;
  const bool flushes = decoder.has("ftz") && words == 1;
  std::vector<Register> inputs = decoder.inputs_for(nearest.signature);
  for (Register& input : inputs) {
    input = flushes ? decoder.computed(operation<flush_subnormal>, {input}) : input;
  }
  const Register unmoved = decoder.temporary(words);
  decoder.compute(nearest, unmoved, inputs);
  const auto move = [limit, flushes, format = words == 1 ? float32 : float64,
                     bias = decoder.settings().bias](const Inputs& bits) {
    const U64 result = limit.biased(bias, format, bits[0], format.decode(bits[1]));
    return flushes ? format.flush(result) : result;
  };
  decoder.compute_each(move, decoder.output(0, words), {unmoved, inputs[0]});
}

void decode_approximate(Decoder& decoder, const Operation& plain, const Operation& with_ftz,
                        const ErrorLimit& limit) {
  decoder.mark_approximate();
  if (decoder.settings().bias != Bias::nearest) {
    return decode_leaning(decoder, plain, limit);
  }
  decoder.compute(decoder.has("ftz") ? with_ftz : plain,
                  decoder.output(0, plain.signature.result_words),
                  decoder.inputs_for(plain.signature));
}

template <auto function, const ErrorLimit& limit, auto with_ftz = function>
void unary(Decoder& decoder) {
  decode_approximate(decoder, operation<made_canonical<function, float>>,
                     operation<made_canonical<with_ftz, float>>, limit);
}

/// Most floats are in a range where the power is constant. If a whole batch is, its representatives
/// are all alike, and only one power is computed.
void exponential(Decoder& decoder) {
  if (decoder.settings().bias != Bias::nearest) {
    return unary<power_of_two, limit::two_ulps, unit::exp2>(decoder);
  }
  decoder.mark_approximate();
  const Register argument =
      decoder.computed(operation<unit::exp2_representative>, {decoder.input(1)});
  decoder.compute(decoder.has("ftz") ? operation<made_canonical<unit::exp2, float>>
                                     : operation<made_canonical<power_of_two, float>>,
                  decoder.output(0), {argument});
}

template <auto function>
void division(Decoder& decoder) {
  constexpr auto plain = made_canonical<function, float, float>;
  decode_approximate(decoder, operation<plain>, operation<flushing<plain>>, limit::two_ulps);
}

template <auto function, const ErrorLimit& limit>
void on_double(Decoder& decoder) {
  decode_approximate(decoder, operation<function>, operation<function>, limit);
}

constexpr auto forms = std::to_array<InstructionForm>({
    {"div approx ftz? f32", division<quotient>},
    {"div full ftz? f32", division<full_range_quotient>},
    {"rcp approx ftz? f32", unary<reciprocal, limit::one_ulp, unit::reciprocal>},
    {"sqrt approx ftz? f32", unary<square_root, limit::square_root, unit::square_root>},
    {"rsqrt approx ftz? f32",
     unary<reciprocal_root, limit::reciprocal_root, unit::reciprocal_square_root>},
    {"lg2 approx ftz? f32", unary<logarithm, limit::logarithm, unit::log2>},
    {"ex2 approx ftz? f32", exponential},
    {"sin approx ftz? f32", unary<of_radians<unit::sine>, limit::sine>},
    {"cos approx ftz? f32", unary<of_radians<unit::cosine>, limit::sine>},
    {"tanh approx f32", unary<unit::tanh, limit::tanh>},
    {"rcp approx ftz f64", on_double<seed<unit::reciprocal, 1>, limit::seed>},
    {"rsqrt approx ftz f64", on_double<seed<unit::reciprocal_square_root, 2>, limit::seed>},
    {"rsqrt approx f64", on_double<refined_reciprocal_root, limit::one_ulp>},
});

}  // namespace

Forms approximate_forms() {
  return forms;
}

}  // namespace kerndiff::emulator
