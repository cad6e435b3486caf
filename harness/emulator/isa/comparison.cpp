// Comparison and selection, with the float minimum and maximum.

#include "harness/emulator/isa/pipeline.hpp"
#include "harness/emulator/isa/primitives.hpp"
#include "harness/emulator/isa/table.hpp"
#include "harness/emulator/numeric/float_format.hpp"

namespace kerndiff::emulator {
namespace {

// Two numbers stand in exactly one of these orders, so a relation is a set of them.
constexpr U32 less = 1;
constexpr U32 equal = 2;
constexpr U32 greater = 4;
constexpr U32 unordered = 8;

struct NamedSet {
  std::string_view name;
  U32 members;
};

constexpr auto relations = std::to_array<NamedSet>({
    {"eq", equal},
    {"ne", less | greater},
    {"lt", less},
    {"le", less | equal},
    {"gt", greater},
    {"ge", greater | equal},
    {"lo", less},
    {"ls", less | equal},
    {"hi", greater},
    {"hs", greater | equal},
    {"equ", unordered | equal},
    {"neu", unordered | less | greater},
    {"ltu", unordered | less},
    {"leu", unordered | less | equal},
    {"gtu", unordered | greater},
    {"geu", unordered | greater | equal},
    {"num", less | equal | greater},
    {"nan", unordered},
});

template <class T>
U32 holds(T a, T b, U32 relation) {
  U32 order = std::is_floating_point_v<T> && !(a > b) ? unordered : greater;
  order = a == b ? equal : order;
  order = a < b ? less : order;
  return order & relation;
}

template <class High>
U32 holds_for_halves(Halves a, Halves b, U32 relation) {
  return select(holds(static_cast<High>(a.high), static_cast<High>(b.high), relation),
                holds(a.low, b.low, relation), a.high ^ b.high);
}

/// For the commonest types, each relation has a loop of its own, with one comparison.
template <class T, U32 relation>
U32 is_related(T a, T b) {
  if constexpr ((relation & unordered) != 0) {
    return ~is_related < T, relation ^ (less | equal | greater | unordered) > (a, b);
  } else {
    const bool is_below = (relation & less) != 0 && a < b;
    const bool is_equal = (relation & equal) != 0 && a == b;
    const bool is_above = (relation & greater) != 0 && a > b;
    return is_below || is_equal || is_above ? ~U32{0} : 0;
  }
}

template <class T, U32... relation>
const Operation& loop_for(U32 wanted, std::integer_sequence<U32, relation...>) {
  static constexpr std::array loops{
      &operation < is_related<T, relation>,
      std::is_integral_v<T> ? Linearity::when_apart : Linearity::none > ...};
  return *loops[wanted % loops.size()];
}

/// Takes the relation as a third input, if it needs one.
const Operation& comparison_of(Type type, U32 relation) {
  if (type.name == "f64") {
    return operation<holds<double>>;
  }
  if (type.name.find('f') != std::string_view::npos) {
    return loop_for<float>(relation, std::make_integer_sequence<U32, 2 * unordered>{});
  }
  if (type.bits == 16) {
    return type.is_signed() ? operation<holds<S16>> : operation<holds<U16>>;
  }
  if (type.bits == 32) {
    constexpr std::make_integer_sequence<U32, unordered> ordered;
    return type.is_signed() ? loop_for<S32>(relation, ordered) : loop_for<U32>(relation, ordered);
  }
  return type.is_signed() ? operation<holds_for_halves<S32>, Linearity::when_apart>
                          : operation<holds_for_halves<U32>, Linearity::when_apart>;
}

/// An element of an operand: flushed if asked, and as an f32 if it is a half.
Register comparand(Decoder& decoder, std::size_t index, Type type, unsigned element) {
  Pipeline value(decoder, decoder.input(index, type.words()));
  if (type.name.find('f') != std::string_view::npos) {
    value.widen(format_of(type.name), element, decoder.has("ftz"));
  }
  return value.value();
}

void compare(Decoder& decoder, Register result, Type type, unsigned element = 0) {
  const U32 relation = decoder.choose(relations).members;
  decoder.compute(comparison_of(type, relation), result,
                  {comparand(decoder, 1, type, element), comparand(decoder, 2, type, element),
                   decoder.constant(relation)});
}

/// Each is the set of how many of two predicates may be true.
constexpr auto connectives =
    std::to_array<NamedSet>({{"and", 0b100}, {"or", 0b110}, {"xor", 0b010}});

U32 connect(U32 a, U32 b, U32 connective) {
  return (a != 0 ? connective >> 1 : connective) & (b != 0 ? 2 : 1);
}

bool has_connective(const Decoder& decoder) {
  return decoder.has("and") || decoder.has("or") || decoder.has("xor");
}

/// Combines a comparison with the fourth operand, if the instruction says to.
Register connected(Decoder& decoder, Register truth) {
  if (!has_connective(decoder)) {
    return truth;
  }
  const Register connective = decoder.constant(decoder.choose(connectives).members);
  return decoder.computed(operation<connect>, {truth, decoder.input(3), connective});
}

Register compared(Decoder& decoder, Type type, unsigned element) {
  const Register truth = decoder.temporary();
  compare(decoder, truth, type, element);
  return truth;
}

/// A second result is the upper halves' comparison for a pair type, and otherwise the opposite.
void set_predicate(Decoder& decoder) {
  const Type type = decoder.type();
  const ptx::Operand& results = decoder.operand(0);
  if (results.form != ptx::Operand::Form::pair) {
    return has_connective(decoder)
               ? decoder.copy(decoder.output(0), connected(decoder, compared(decoder, type, 0)))
               : compare(decoder, decoder.output(0), type);
  }
  const Register truth = compared(decoder, type, 0);
  const Register first = connected(decoder, truth);
  const Register second =
      connected(decoder, type.is_pair() ? compared(decoder, type, 1)
                                        : decoder.computed(operation<logical_not>, {truth}));
  decoder.copy(decoder.output(results.parts[0]), first);
  decoder.copy(decoder.output(results.parts[1]), second);
}

U32 encode_truths(U32 low, U32 high, U32 true_value) {
  return (low != 0 ? true_value : 0) | (high != 0 ? true_value << 16 : 0);
}

/// True is 1.0 for a float result, and all ones for an integer.
void set_value(Decoder& decoder) {
  const Type result = decoder.type(0);
  const Type type = decoder.type(1);
  const U64 all_ones = low_bits(type.is_pair() ? 16 : result.bits);
  const U64 true_value = result.is_integer() ? all_ones : format_of(result.name).one();
  const Register low = connected(decoder, compared(decoder, type, 0));
  const Register high =
      type.is_pair() ? connected(decoder, compared(decoder, type, 1)) : decoder.constant(0);
  decoder.compute(operation<encode_truths>, decoder.output(0),
                  {low, high, decoder.constant(true_value)});
}

Halves select_halves(Halves if_true, Halves if_false, U32 predicate) {
  return {select(if_true.low, if_false.low, predicate),
          select(if_true.high, if_false.high, predicate)};
}

void select_by_sign(Decoder& decoder) {
  const unsigned words = decoder.type(0).words();
  const Type type = decoder.type(1);
  const Register truth = decoder.computed(
      comparison_of(type, greater | equal),
      {comparand(decoder, 3, type, 0), decoder.constant(0), decoder.constant(greater | equal)});
  decoder.compute(words == 1 ? operation<select<U32>> : operation<select_halves>,
                  decoder.output(0, words),
                  {decoder.input(1, words), decoder.input(2, words), truth});
}

/// PTX counts zero as normal.
void test_class(Decoder& decoder) {
  constexpr U32 normal = 1;
  constexpr U32 subnormal = 2;
  constexpr U32 infinite = 4;
  constexpr U32 nan = 8;
  static constexpr auto classes = std::to_array<NamedSet>({
      {"finite", normal | subnormal},
      {"infinite", infinite},
      {"number", normal | subnormal | infinite},
      {"notanumber", nan},
      {"normal", normal},
      {"subnormal", subnormal},
  });
  const auto test = [format = format_of(decoder.type().name),
                     wanted = decoder.choose(classes).members](const Inputs& inputs) -> U64 {
    if (format.magnitude(inputs[0]) > format.largest()) {
      return wanted & (format.is_nan(inputs[0]) ? nan : infinite);
    }
    return wanted & (format.flush(inputs[0]) == inputs[0] ? normal : subnormal);
  };
  decoder.compute_each(test, decoder.output(0), {decoder.input(1, decoder.type().words())});
}

constexpr U32 nan_wins = 1;
constexpr U32 of_magnitudes = 2;
constexpr U32 multiplies_signs = 4;

template <bool is_maximum>
U32 modified_extremum(float a, float b, U32 modifiers) {
  const U32 kept = (modifiers & of_magnitudes) != 0 ? ~sign_bit<float> : ~U32{0};
  const U32 plain = plain_extremum<float, is_maximum>(from_bits<float>(to_bits(a) & kept),
                                                      from_bits<float>(to_bits(b) & kept));
  const U32 sign = (modifiers & multiplies_signs) != 0 ? sign_bit<float> : 0;
  const U32 won = std::isunordered(a, b) ? modifiers & nan_wins : 0;
  const U32 result = won != 0 ? canonical_nan : plain;
  return result == canonical_nan ? result : result | ((to_bits(a) ^ to_bits(b)) & sign);
}

void extremum(Decoder& decoder) {
  const Type type = decoder.type();
  const Operation& choose = decoder.opcode() == "max" ? operation<modified_extremum<true>>
                                                      : operation<modified_extremum<false>>;
  const Register modifiers = decoder.constant((decoder.has("NaN") ? nan_wins : 0) |
                                              (decoder.has("abs") ? of_magnitudes : 0) |
                                              (decoder.has("xorsign") ? multiplies_signs : 0));
  finish_elements(decoder, type, [&](unsigned element) {
    Pipeline value(decoder, comparand(decoder, 1, type, element));
    if (decoder.operand_count() == 4) {
      value.then(choose, {comparand(decoder, 3, type, element), modifiers});
    }
    value.then(choose, {comparand(decoder, 2, type, element), modifiers});
    return type.name == "f32" ? value : value.narrow(format_of(type.name), Rounding::nearest_even);
  });
}

template <bool is_maximum>
void float_extremum(Decoder& decoder) {
  return decoder.operand_count() == 3 ? simd<plain_extremum<float, is_maximum>>(decoder)
                                      : extremum(decoder);
}

constexpr auto forms = std::to_array<InstructionForm>({
    {"setp <relation> and|or|xor? ftz? <word>|<long>|<half>", set_predicate},
    {"set <relation> and|or|xor? ftz? s16|u16|s32|u32|f32|<half> <word>|<long>|<half>", set_value},
    {"selp <word>", simd<select<U32>, Linearity::in_first_two>},
    {"selp <long>", simd<select_halves, Linearity::in_first_two>},
    {"slct ftz? <word>|<long> s32|f32", select_by_sign},
    {"testp finite|infinite|number|notanumber|normal|subnormal f32|f64", test_class},
    {"min f32", float_extremum<false>},
    {"max f32", float_extremum<true>},
    {"min f64", simd<plain_extremum<double, false>>},
    {"max f64", simd<plain_extremum<double, true>>},
    {"min|max ftz? NaN? xorsign? abs? f32|<half>", extremum},
});

}  // namespace

Forms comparison_forms() {
  return forms;
}

}  // namespace kerndiff::emulator
