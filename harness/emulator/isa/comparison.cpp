// Comparison and selection, with the float minimum and maximum.

#include "harness/emulator/isa/pairs.hpp"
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

const Operation& comparison_of(Type type) {
  if (type.name == "f64") {
    return operation<holds<double>>;
  }
  if (type.name.find('f') != std::string_view::npos) {
    return operation<holds<float>>;
  }
  if (type.bits == 16) {
    return type.is_signed() ? operation<holds<S16>> : operation<holds<U16>>;
  }
  if (type.bits == 32) {
    return type.is_signed() ? operation<holds<S32>> : operation<holds<U32>>;
  }
  return type.is_signed() ? operation<holds<S64>> : operation<holds<U64>>;
}

/// An operand as `comparison_of(type)` takes it: flushed if asked, and as an f32 if it is a half.
Register comparand(Decoder& decoder, std::size_t index, Type type, unsigned element) {
  const Register value = decoder.input(index, type.words());
  const bool flushes = decoder.has("ftz");
  if (type.name.find("f16") != std::string_view::npos) {
    const Register widened = decoder.temporary();
    const auto widen = [format = format_of(type.name), element, flushes](const Inputs& inputs) {
      const U64 bits = inputs[0] >> (element * 16);
      return U64{to_bits(static_cast<float>(format.decode(flushes ? format.flush(bits) : bits)))};
    };
    decoder.compute_each(widen, widened, {value});
    return widened;
  }
  return flushes && type.name == "f32" ? decoder.computed(operation<flush_subnormal>, {value})
                                       : value;
}

void compare(Decoder& decoder, Register result, Type type, unsigned element = 0) {
  decoder.compute(comparison_of(type), result,
                  {comparand(decoder, 1, type, element), comparand(decoder, 2, type, element),
                   decoder.constant(decoder.choose(relations).members)});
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
  const syntax::Operand& results = decoder.operand(0);
  if (results.form != syntax::Operand::Form::pair) {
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

/// True is 1.0 for a float result, and all ones for an integer.
void set_value(Decoder& decoder) {
  const Type result = decoder.type(0);
  const Type type = decoder.type(1);
  const U64 all_ones = low_bits(type.is_pair() ? 16 : result.bits);
  const U64 true_value = result.is_integer() ? all_ones : format_of(result.name).one();
  const Register low = connected(decoder, compared(decoder, type, 0));
  const Register high =
      type.is_pair() ? connected(decoder, compared(decoder, type, 1)) : decoder.constant(0);
  const auto encode = [true_value](const Inputs& truths) {
    return (truths[0] != 0 ? true_value : 0) | (truths[1] != 0 ? true_value << 16 : 0);
  };
  decoder.compute_each(encode, decoder.output(0), {low, high});
}

void select_by_sign(Decoder& decoder) {
  const unsigned words = decoder.type(0).words();
  const Type type = decoder.type(1);
  const Register truth = decoder.computed(
      comparison_of(type),
      {comparand(decoder, 3, type, 0), decoder.constant(0), decoder.constant(greater | equal)});
  decoder.compute(words == 1 ? operation<select<U32>> : operation<select<U64>>,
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

/// A NaN loses to a number unless `.NaN` is given, and -0 is below +0.
struct Extremum {
  FloatFormat format;
  bool is_maximum;
  bool flushes;
  bool nan_wins;
  bool of_magnitudes;
  bool multiplies_signs;

  U64 operator()(const Inputs& inputs) const {
    const U64 a = prepare(inputs[0]);
    const U64 b = prepare(inputs[1]);
    if (nan_wins ? format.is_nan(a) || format.is_nan(b) : format.is_nan(a) && format.is_nan(b)) {
      return format.nan();
    }
    const bool takes_b =
        format.is_nan(a) || (!format.is_nan(b) && (rank(a) < rank(b)) == is_maximum);
    return (takes_b ? b : a) | (multiplies_signs ? (inputs[0] ^ inputs[1]) & format.sign() : 0);
  }

  U64 prepare(U64 value) const {
    value = flushes ? format.flush(value) : value;
    return of_magnitudes ? format.magnitude(value) : value;
  }

  S64 rank(U64 value) const {
    const auto magnitude = static_cast<S64>(format.magnitude(value));
    return (value & format.sign()) != 0 ? ~magnitude : magnitude;
  }
};

/// The same with no modifiers, in a form that has SIMD code.
template <class T, bool is_maximum>
BitsOf<T> plain_extremum(T a, T b) {
  const BitsOf<T> of_equals = is_maximum ? to_bits(a) & to_bits(b) : to_bits(a) | to_bits(b);
  BitsOf<T> result = (is_maximum ? a < b : b < a) ? to_bits(b) : to_bits(a);
  result = a == b ? of_equals : result;
  const BitsOf<T> after_nan = std::isnan(b) ? ~sign_bit<T> : to_bits(b);
  return std::isnan(a) ? after_nan : result;
}

void extremum(Decoder& decoder) {
  const Type type = decoder.type();
  const LaneFunction function = elementwise(
      type, Extremum{format_of(type.name), decoder.opcode() == "max", decoder.has("ftz"),
                     decoder.has("NaN"), decoder.has("abs"), decoder.has("xorsign")});
  Register a = decoder.input(1, type.words());
  if (decoder.operand_count() == 4) {
    const Register partial = decoder.temporary(type.words());
    decoder.compute_each(function, partial, {a, decoder.input(3, type.words())});
    a = partial;
  }
  decoder.compute_each(function, decoder.output(0, type.words()),
                       {a, decoder.input(2, type.words())});
}

template <bool is_maximum>
void float_extremum(Decoder& decoder) {
  return decoder.operand_count() == 3 ? simd<plain_extremum<float, is_maximum>>(decoder)
                                      : extremum(decoder);
}

constexpr auto forms = std::to_array<InstructionForm>({
    {"setp <relation> and|or|xor? ftz? <word>|<long>|<half>", set_predicate},
    {"set <relation> and|or|xor? ftz? s16|u16|s32|u32|f32|<half> <word>|<long>|<half>", set_value},
    {"selp <word>", simd<select<U32>>},
    {"selp <long>", simd<select<U64>>},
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
