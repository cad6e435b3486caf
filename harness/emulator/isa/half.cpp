// Arithmetic on f16 and bf16, singly and in pairs. It is done in f32, which has more than twice
// their digits, so rounding a sum or a product twice does no harm.

#include "harness/emulator/isa/pipeline.hpp"
#include "harness/emulator/isa/primitives.hpp"
#include "harness/emulator/isa/table.hpp"
#include "harness/emulator/numeric/error_limit.hpp"
#include "harness/emulator/numeric/narrow_float.hpp"
#include "harness/emulator/numeric/special_function_unit.hpp"

namespace kerndiff::emulator {
namespace {

namespace unit = special_function_unit;

float product(float a, float b) {
  return a * b;
}

float fused(float a, float b, float c) {
  const ExactSum sum = exact_sum(double{a} * b, c);
  return rounded_to_odd(sum.rounded, sum.error);
}

float absolute(float a) {
  return std::abs(a);
}

float negation(float a) {
  return -a;
}

/// The result is about to be truncated, which must not make an overflow finite. A card cuts
/// the argument to 23 binary places, so a tiny negative one gives 1 and not the half below.
template <int overflow_exponent>
float power_of_two(float a) {
  const float power = unit::exp2(std::abs(a) < 0x1p-23F ? 0 : a);
  return a >= overflow_exponent ? HUGE_VALF : power;
}

U32 flush_half(U32 bits, U32 smallest_normal) {
  return (bits & 0x7fff) < smallest_normal ? bits & 0x8000 : bits;
}

/// The manual does not give the bits of the NaN that a tensor copy fills in beyond the bounds.
/// These are the ones that other projects report for both formats.
U32 zero_if_out_of_bounds(U32 result, U32 a, U32 b, U32 shift) {
  constexpr U32 filler = 0x7ff7;
  const auto is_filler = [&](U32 pair) { return (pair >> (shift % 32) & 0xffff) == filler; };
  return is_filler(a) || is_filler(b) ? 0 : result;
}

/// `result` is a half, and `input` an f32.
Register biased(Decoder& decoder, const ErrorLimit& limit, Register result, Register input) {
  const auto move = [limit, format = format_of(decoder.type().name),
                     bias = decoder.settings().bias](const Inputs& bits) {
    return limit.biased(bias, format, bits[0], float32.decode(bits[1]));
  };
  decoder.compute_each(move, result, {result, input});
  return result;
}

/// Only an approximate instruction has a limit.
void decode_half(Decoder& decoder, const Operation& arithmetic, const ErrorLimit* limit) {
  const FloatFormat format = format_of(decoder.type().name);
  const bool flushes = decoder.has("ftz");
  const std::vector<Register> operands = decoder.inputs_for(arithmetic.signature);
  if (limit != nullptr) {
    decoder.mark_approximate();
  }
  finish_elements(decoder, decoder.type(), [&](unsigned element) {
    std::array<Register, 3> inputs;
    for (std::size_t index = 0; index < operands.size(); ++index) {
      inputs[index] = Pipeline(decoder, operands[index]).widen(format, element, flushes).value();
    }
    Pipeline exact(decoder, inputs[0]);
    exact.then(arithmetic, {inputs[1], inputs[2]}).clamp();
    exact.narrow(format, limit != nullptr ? Rounding::toward_zero : Rounding::nearest_even);
    const bool is_biased = limit != nullptr && decoder.settings().bias != Bias::nearest;
    Pipeline result =
        is_biased ? Pipeline(decoder, biased(decoder, *limit, exact.value(), inputs[0])) : exact;
    if (flushes) {
      result.then(operation<flush_half>, {decoder.constant(format.smallest_normal())});
    }
    if (decoder.has("oob")) {
      result.then(operation<zero_if_out_of_bounds>,
                  {operands[0], operands[1], decoder.constant(U64{element} * format.bits())});
    }
    return result;
  });
}

template <auto arithmetic>
void half(Decoder& decoder) {
  decode_half(decoder, operation<arithmetic>, nullptr);
}

template <auto arithmetic, const ErrorLimit& limit>
void approximate(Decoder& decoder) {
  decode_half(decoder, operation<arithmetic>, &limit);
}

constexpr auto forms = std::to_array<InstructionForm>({
    {"add rn? ftz? sat? <half>", half<add<float>>},
    {"sub rn? ftz? sat? <half>", half<subtract<float>>},
    {"mul rn? ftz? sat? <half>", half<product>},
    {"fma rn ftz? sat|relu? <half>", half<fused>},
    {"fma rn oob relu? <half>", half<fused>},
    {"abs ftz? <half>", half<absolute>},
    {"neg ftz? <half>", half<negation>},
    {"ex2 approx f16|f16x2", approximate<power_of_two<16>, limit::f16_exp2>},
    {"ex2 approx ftz bf16|bf16x2", approximate<power_of_two<128>, limit::bf16_exp2>},
    {"tanh approx f16|f16x2", approximate<unit::tanh, limit::f16_tanh>},
    {"tanh approx bf16|bf16x2", approximate<unit::tanh, limit::bf16_tanh>},
});

}  // namespace

Forms half_forms() {
  return forms;
}

}  // namespace kerndiff::emulator
