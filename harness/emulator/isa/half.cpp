// Arithmetic on f16 and bf16, singly and in pairs. It is done in double, and rounded once.

#include "harness/emulator/isa/pairs.hpp"
#include "harness/emulator/isa/table.hpp"
#include "harness/emulator/numeric/error_limit.hpp"
#include "harness/emulator/numeric/float_format.hpp"
#include "harness/emulator/numeric/special_function_unit.hpp"

namespace kerndiff::emulator {
namespace {

namespace unit = special_function_unit;

using Arithmetic = double (*)(double, double, double);

double sum(double a, double b, double) {
  return fused_to_odd(a, 1, b);
}

double difference(double a, double b, double) {
  return fused_to_odd(b, -1, a);
}

double product(double a, double b, double) {
  return a * b;
}

double absolute(double a, double, double) {
  return std::abs(a);
}

double negation(double a, double, double) {
  return -a;
}

/// The result is about to be truncated, which must not make an overflow finite.
template <int overflow_exponent>
double power_of_two(double a, double, double) {
  return a >= overflow_exponent ? HUGE_VAL : unit::exp2(static_cast<float>(a));
}

double hyperbolic_tangent(double a, double, double) {
  return unit::tanh(static_cast<float>(a));
}

void decode_half(Decoder& decoder, Arithmetic arithmetic, std::size_t arity,
                 const ErrorLimit& limit) {
  const bool is_approximate = decoder.has("approx");
  const auto compute = [arithmetic, limit, lean = decoder.settings().lean,
                        format = format_of(decoder.type().name),
                        rounding = is_approximate ? Rounding::toward_zero : Rounding::nearest_even,
                        flushes = decoder.has("ftz"), saturates = decoder.has("sat"),
                        rectifies = decoder.has("relu")](const Inputs& inputs) {
    const auto flush = [&](U64 bits) { return flushes ? format.flush(bits) : bits; };
    const auto read = [&](std::size_t index) { return format.decode(flush(inputs[index])); };
    double value = arithmetic(read(0), read(1), read(2));
    value = saturates ? clamp_to_unit(value) : value;
    value = rectifies && value <= 0 ? 0 : value;
    return flush(limit.lean(lean, format, format.encode(value, rounding), read(0)));
  };
  if (is_approximate) {
    decoder.mark_approximate();
  }
  decoder.compute_each(elementwise(decoder.type(), compute), decoder.output(0),
                       decoder.inputs_for({.arity = arity, .input_words = {1, 1, 1}}));
}

template <Arithmetic arithmetic, std::size_t arity>
void half(Decoder& decoder) {
  decode_half(decoder, arithmetic, arity, {});
}

template <Arithmetic arithmetic, const ErrorLimit& limit>
void approximate(Decoder& decoder) {
  decode_half(decoder, arithmetic, 1, limit);
}

constexpr auto forms = std::to_array<InstructionForm>({
    {"add rn? ftz? sat? <half>", half<sum, 2>},
    {"sub rn? ftz? sat? <half>", half<difference, 2>},
    {"mul rn? ftz? sat? <half>", half<product, 2>},
    {"fma rn ftz? sat|relu? <half>", half<fused_to_odd, 3>},
    {"abs ftz? <half>", half<absolute, 1>},
    {"neg ftz? <half>", half<negation, 1>},
    {"ex2 approx f16|f16x2", approximate<power_of_two<16>, limit::f16_exp2>},
    {"ex2 approx ftz bf16|bf16x2", approximate<power_of_two<128>, limit::bf16_exp2>},
    {"tanh approx f16|f16x2", approximate<hyperbolic_tangent, limit::f16_tanh>},
    {"tanh approx bf16|bf16x2", approximate<hyperbolic_tangent, limit::bf16_tanh>},
});

}  // namespace

Forms half_forms() {
  return forms;
}

}  // namespace kerndiff::emulator
