// Arithmetic on the bytes and half-words of a register: dot products, and the video instructions.
// From sm_70 on, cards run most of the latter as sequences of others, which are known to depart
// from the manual in places. These follow the manual.

#include <fmt/core.h>
#include <algorithm>

#include "harness/emulator/isa/primitives.hpp"
#include "harness/emulator/isa/table.hpp"

namespace kerndiff::emulator {
namespace {

/// How a word is divided into integers.
struct Packing {
  unsigned bits;
  bool is_signed;

  S64 part(U64 word, unsigned index) const {
    return static_cast<S64>(extend(word >> (index * bits), bits, is_signed));
  }
};

template <class Part>
S32 part_of(U32 word, unsigned index) {
  using Wide = std::conditional_t<std::is_signed_v<Part>, S32, U32>;
  constexpr unsigned spare = bits_in<U32> - bits_in<Part>;
  return static_cast<Wide>(word << (spare - index * bits_in<Part>)) >> spare;
}

/// Of the parts of `a` and as many low bytes of `b`.
template <class Part, class Byte>
U32 add_products(U32 a, U32 b, U32 sum) {
  for (unsigned index = 0; index < sizeof(U32) / sizeof(Part); ++index) {
    sum += part_of<Part>(a, index) * part_of<Byte>(b, index);
  }
  return sum;
}

U32 upper_half(U32 word) {
  return word >> 16;
}

template <class Signed, class Unsigned>
void dot_product(Decoder& decoder) {
  constexpr std::array sums{
      &operation<add_products<Unsigned, U8>>, &operation<add_products<Unsigned, S8>>,
      &operation<add_products<Signed, U8>>, &operation<add_products<Signed, S8>>};
  const int signs = (decoder.type(0).is_signed() ? 2 : 0) + (decoder.type(1).is_signed() ? 1 : 0);
  const Register bytes = decoder.has("hi")
                             ? decoder.computed(operation<upper_half>, {decoder.input(2)})
                             : decoder.input(2);
  decoder.compute(*sums[signs], decoder.output(0), {decoder.input(1), bytes, decoder.input(3)});
}

/// Takes values of up to 33 bits.
using PartFunction = S128 (*)(S64, S64);

/// An operand without the selector and the sign that only video instructions may give it.
ptx::Operand bare(ptx::Operand operand) {
  operand.selector = {};
  operand.negated = false;
  return operand;
}

/// `a`, `b`, and `c` if there is one.
std::vector<Register> video_inputs(Decoder& decoder, bool has_third) {
  std::vector<Register> inputs;
  for (std::size_t index = 1; index <= (has_third ? 3U : 2U); ++index) {
    const ptx::Operand& operand = decoder.operand(index);
    if ((operand.negated && decoder.opcode() != "vmad") ||
        (index == 3 && !operand.selector.empty())) {
      decoder.refuse();
    }
    inputs.push_back(decoder.input(bare(operand)));
  }
  return inputs;
}

/// The numbers in a selector such as `b3210`, from the last to the first. Each is below `limit`.
std::vector<unsigned> selected_parts(Decoder& decoder, std::string_view selector, unsigned bits,
                                     unsigned limit) {
  std::vector<unsigned> parts;
  for (const char digit : selector.substr(1)) {
    parts.insert(parts.begin(), digit - '0');
  }
  if (selector.front() != (bits == 8 ? 'b' : 'h') || parts.empty() ||
      std::ranges::max(parts) >= limit) {
    decoder.reject(fmt::format(".{} selects no parts here", selector));
  }
  return parts;
}

/// A SIMD instruction's operand, whose parts may come from both `a` and `b`.
struct Gathering {
  Packing packing;
  std::vector<unsigned> sources;

  Gathering(Decoder& decoder, std::size_t operand, Packing parts) : packing(parts) {
    const unsigned count = 32 / packing.bits;
    const std::string_view given = decoder.operand(operand).selector;
    const std::array usual = count == 4 ? std::array{"b3210", "b7654"} : std::array{"h10", "h32"};
    sources = selected_parts(decoder, given.empty() ? usual.at(operand - 1) : given, packing.bits,
                             2 * count);
    if (sources.size() != count) {
      decoder.reject(fmt::format(".{} does not select {} parts", given, count));
    }
  }

  S64 part(const Inputs& inputs, unsigned index) const {
    return packing.part(inputs[1] << 32 | inputs[0], sources[index]);
  }
};

/// A bit for each part of the result that a SIMD instruction computes.
unsigned mask_of_parts(Decoder& decoder, unsigned bits) {
  const std::string_view selector = decoder.operand(0).selector;
  if (selector.empty()) {
    return static_cast<unsigned>(low_bits(32 / bits));
  }
  unsigned mask = 0;
  for (const unsigned part : selected_parts(decoder, selector, bits, 32 / bits)) {
    mask |= 1U << part;
  }
  return mask;
}

/// A comparison's result is unsigned, and has no type of its own.
bool has_result_type(const Decoder& decoder) {
  return !decoder.opcode().starts_with("vset");
}

/// Operand 0 is the result.
bool is_signed_operand(const Decoder& decoder, std::size_t operand) {
  if (has_result_type(decoder)) {
    return decoder.type(operand).is_signed();
  }
  return operand > 0 && decoder.type(operand - 1).is_signed();
}

U64 merged(U64 word, U64 part, unsigned bits, unsigned index) {
  const U64 mask = low_bits(bits) << (index * bits);
  return (word & ~mask) | (part << (index * bits) & mask);
}

/// With `.add` the parts' results are summed onto `c`, and otherwise merged into it.
void decode_parts(Decoder& decoder, PartFunction function) {
  const unsigned bits = decoder.opcode().ends_with('4') ? 8 : 16;
  const auto compute = [=, a = Gathering(decoder, 1, {bits, is_signed_operand(decoder, 1)}),
                        b = Gathering(decoder, 2, {bits, is_signed_operand(decoder, 2)}),
                        mask = mask_of_parts(decoder, bits),
                        is_signed = is_signed_operand(decoder, 0), saturates = decoder.has("sat"),
                        sums = decoder.has("add")](const Inputs& inputs) {
    U64 result = inputs[2];
    for_each_bit(mask, [&](std::size_t bit) {
      const auto index = static_cast<unsigned>(bit);
      const S128 exact = function(a.part(inputs, index), b.part(inputs, index));
      const U64 part = saturates ? clamp_to(exact, bits, is_signed) : static_cast<U64>(exact);
      result = sums ? result + part : merged(result, part, bits, index);
    });
    return result;
  };
  decoder.compute_each(compute, decoder.output(bare(decoder.operand(0))),
                       video_inputs(decoder, true));
}

/// The one byte, half-word or word that a scalar instruction takes of an operand.
struct Selection {
  Packing packing;
  unsigned index = 0;

  Selection(Decoder& decoder, std::size_t operand)
      : packing{32, is_signed_operand(decoder, operand)} {
    const std::string_view selector = decoder.operand(operand).selector;
    if (selector.empty()) {
      return;
    }
    packing.bits = selector.starts_with('b') ? 8 : 16;
    const std::vector<unsigned> parts =
        selected_parts(decoder, selector, packing.bits, 32 / packing.bits);
    if (parts.size() != 1) {
      decoder.reject(fmt::format(".{} selects more than one part", selector));
    }
    index = parts.front();
  }

  S64 of(U64 word) const { return packing.part(word, index); }
};

/// What a scalar instruction does with its result and `c`.
enum class Sequel { none, add, min, max, merge };

Sequel sequel_of(Decoder& decoder) {
  if (decoder.has("min") || decoder.has("max")) {
    return decoder.has("min") ? Sequel::min : Sequel::max;
  }
  if (decoder.has("add")) {
    return Sequel::add;
  }
  return decoder.operand(0).selector.empty() ? Sequel::none : Sequel::merge;
}

S128 with_sequel(Sequel sequel, S128 value, U64 c, const Selection& destination) {
  const S128 other = Packing{32, destination.packing.is_signed}.part(c, 0);
  switch (sequel) {
    case Sequel::add:
      return value + other;
    case Sequel::min:
      return std::min(value, other);
    case Sequel::max:
      return std::max(value, other);
    case Sequel::merge:
      return merged(c, static_cast<U64>(value), destination.packing.bits, destination.index);
    default:
      return value;
  }
}

void decode_scalar(Decoder& decoder, PartFunction function) {
  const Sequel sequel = sequel_of(decoder);
  const auto compute = [=, d = Selection(decoder, 0), a = Selection(decoder, 1),
                        b = Selection(decoder, 2),
                        saturates = decoder.has("sat")](const Inputs& inputs) {
    const S128 exact = function(a.of(inputs[0]), b.of(inputs[1]));
    const S128 value =
        saturates ? static_cast<S64>(clamp_to(exact, d.packing.bits, d.packing.is_signed)) : exact;
    return static_cast<U64>(with_sequel(sequel, value, inputs[2], d));
  };
  decoder.compute_each(compute, decoder.output(bare(decoder.operand(0))),
                       video_inputs(decoder, sequel != Sequel::none));
}

template <PartFunction function>
void video(Decoder& decoder) {
  const bool is_simd = decoder.opcode().ends_with('2') || decoder.opcode().ends_with('4');
  (is_simd ? decode_parts : decode_scalar)(decoder, function);
}

/// CUB's forms, which have no selectors, get a loop of their own.
template <auto on_words, PartFunction function>
void mostly_whole_words(Decoder& decoder) {
  for (std::size_t index = 0; index < decoder.operand_count(); ++index) {
    if (!decoder.operand(index).selector.empty()) {
      return decode_scalar(decoder, function);
    }
  }
  simd<on_words>(decoder);
}

/// The result's type has no effect: it is signed if anything in the sum is.
void multiply_and_add(Decoder& decoder) {
  const bool negates_product = decoder.operand(1).negated != decoder.operand(2).negated;
  const bool negates_addend = decoder.operand(3).negated;
  const bool is_signed = is_signed_operand(decoder, 1) || is_signed_operand(decoder, 2) ||
                         negates_product || negates_addend;
  const unsigned scale = (decoder.has("shr7") ? 7 : 0) + (decoder.has("shr15") ? 15 : 0);
  const auto compute = [=, a = Selection(decoder, 1), b = Selection(decoder, 2),
                        bonus = decoder.has("po") ? 1 : 0,
                        saturates = decoder.has("sat")](const Inputs& inputs) {
    const S128 product = S128{a.of(inputs[0])} * b.of(inputs[1]);
    const S64 addend = Packing{32, is_signed}.part(inputs[2], 0);
    const S128 sum =
        (negates_product ? -product : product) + (negates_addend ? -addend : addend) + bonus;
    return saturates ? clamp_to(sum >> scale, 32, is_signed) : static_cast<U64>(sum >> scale);
  };
  decoder.compute_each(compute, decoder.output(0), video_inputs(decoder, true));
}

S128 sum(S64 a, S64 b) {
  return a + b;
}

S128 difference(S64 a, S64 b) {
  return a - b;
}

S128 average(S64 a, S64 b) {
  return (a + b + (a + b >= 0 ? 1 : 0)) >> 1;
}

S128 absolute_difference(S64 a, S64 b) {
  return std::abs(a - b);
}

S128 smaller(S64 a, S64 b) {
  return std::min(a, b);
}

S128 larger(S64 a, S64 b) {
  return std::max(a, b);
}

template <class Relation>
S128 holds(S64 a, S64 b) {
  return Relation{}(a, b) ? 1 : 0;
}

template <bool is_left, bool wraps>
S128 shifted(S64 a, S64 distance) {
  const S64 limited = wraps ? distance % 32 : std::min<S64>(distance, 32);
  return is_left ? S128{a} << limited : S128{a} >> limited;
}

U32 shift_left_and_add(U32 a, U32 distance, U32 c) {
  return (distance < 32 ? a << distance : 0) + c;
}

U32 shift_right_and_add(U32 a, U32 distance, U32 c) {
  return (distance < 32 ? a >> distance : 0) + c;
}

U32 add_three(U32 a, U32 b, U32 c) {
  return a + b + c;
}

constexpr auto forms = std::to_array<InstructionForm>({
    {"dp4a s32|u32 s32|u32", dot_product<S8, U8>},
    {"dp2a lo|hi s32|u32 s32|u32", dot_product<S16, U16>},

    {"vadd2|vadd4 s32|u32 s32|u32 s32|u32 sat|add?", video<sum>},
    {"vsub2|vsub4 s32|u32 s32|u32 s32|u32 sat|add?", video<difference>},
    {"vavrg2|vavrg4 s32|u32 s32|u32 s32|u32 sat|add?", video<average>},
    {"vabsdiff2|vabsdiff4 s32|u32 s32|u32 s32|u32 sat|add?", video<absolute_difference>},
    {"vmin2|vmin4 s32|u32 s32|u32 s32|u32 sat|add?", video<smaller>},
    {"vmax2|vmax4 s32|u32 s32|u32 s32|u32 sat|add?", video<larger>},
    {"vset2|vset4 s32|u32 s32|u32 eq add?", video<holds<std::equal_to<>>>},
    {"vset2|vset4 s32|u32 s32|u32 ne add?", video<holds<std::not_equal_to<>>>},
    {"vset2|vset4 s32|u32 s32|u32 lt add?", video<holds<std::less<>>>},
    {"vset2|vset4 s32|u32 s32|u32 le add?", video<holds<std::less_equal<>>>},
    {"vset2|vset4 s32|u32 s32|u32 gt add?", video<holds<std::greater<>>>},
    {"vset2|vset4 s32|u32 s32|u32 ge add?", video<holds<std::greater_equal<>>>},

    {"vshl u32 u32 u32 clamp add", mostly_whole_words<shift_left_and_add, shifted<true, false>>},
    {"vshr u32 u32 u32 clamp add", mostly_whole_words<shift_right_and_add, shifted<false, false>>},
    {"vadd u32 u32 u32 add", mostly_whole_words<add_three, sum>},

    {"vadd s32|u32 s32|u32 s32|u32 sat? add|min|max?", video<sum>},
    {"vsub s32|u32 s32|u32 s32|u32 sat? add|min|max?", video<difference>},
    {"vabsdiff s32|u32 s32|u32 s32|u32 sat? add|min|max?", video<absolute_difference>},
    {"vmin s32|u32 s32|u32 s32|u32 sat? add|min|max?", video<smaller>},
    {"vmax s32|u32 s32|u32 s32|u32 sat? add|min|max?", video<larger>},
    {"vshl s32|u32 s32|u32 u32 sat? clamp add|min|max?", video<shifted<true, false>>},
    {"vshl s32|u32 s32|u32 u32 sat? wrap add|min|max?", video<shifted<true, true>>},
    {"vshr s32|u32 s32|u32 u32 sat? clamp add|min|max?", video<shifted<false, false>>},
    {"vshr s32|u32 s32|u32 u32 sat? wrap add|min|max?", video<shifted<false, true>>},
    {"vset s32|u32 s32|u32 eq add|min|max?", video<holds<std::equal_to<>>>},
    {"vset s32|u32 s32|u32 ne add|min|max?", video<holds<std::not_equal_to<>>>},
    {"vset s32|u32 s32|u32 lt add|min|max?", video<holds<std::less<>>>},
    {"vset s32|u32 s32|u32 le add|min|max?", video<holds<std::less_equal<>>>},
    {"vset s32|u32 s32|u32 gt add|min|max?", video<holds<std::greater<>>>},
    {"vset s32|u32 s32|u32 ge add|min|max?", video<holds<std::greater_equal<>>>},
    {"vmad s32|u32 s32|u32 s32|u32 po? sat? shr7|shr15?", multiply_and_add},
});

}  // namespace

Forms video_forms() {
  return forms;
}

}  // namespace kerndiff::emulator
