// atom and red. Lanes take their turns in order on one host thread, so each update is atomic and
// every memory order holds.

#include <algorithm>
#include <cstring>

#include "harness/emulator/isa/pairs.hpp"
#include "harness/emulator/isa/table.hpp"
#include "harness/emulator/machine/access.hpp"
#include "harness/emulator/numeric/float_format.hpp"

namespace kerndiff::emulator {
namespace {

// An update gets the old value, the instruction's two operands, and whether the memory is global.
enum Argument { old, operand, replacement, is_global };

struct IntegerUpdate {
  std::string_view name;
  U64 (*apply)(const Inputs&);
};

constexpr auto integer_updates = std::to_array<IntegerUpdate>({
    {"add", [](const Inputs& in) { return in[old] + in[operand]; }},
    {"and", [](const Inputs& in) { return in[old] & in[operand]; }},
    {"or", [](const Inputs& in) { return in[old] | in[operand]; }},
    {"xor", [](const Inputs& in) { return in[old] ^ in[operand]; }},
    {"min", [](const Inputs& in) { return std::min(in[old], in[operand]); }},
    {"max", [](const Inputs& in) { return std::max(in[old], in[operand]); }},
    {"exch", [](const Inputs& in) { return in[operand]; }},
    {"cas", [](const Inputs& in) { return in[old] == in[operand] ? in[replacement] : in[old]; }},
    {"inc", [](const Inputs& in) { return in[old] >= in[operand] ? 0 : in[old] + 1; }},
    {"dec",
     [](const Inputs& in) { return in[old] - 1 >= in[operand] ? in[operand] : in[old] - 1; }},
});

LaneFunction integer_update(const Decoder& decoder) {
  const auto apply = decoder.choose(integer_updates).apply;
  if (!decoder.type().is_signed() || decoder.has("add")) {
    return apply;
  }
  // Flipping the sign bit turns the signed order into the unsigned one.
  return [apply, sign = U64{1} << (decoder.type().bits - 1)](const Inputs& in) {
    return apply({in[old] ^ sign, in[operand] ^ sign}) ^ sign;
  };
}

/// An f32 sum flushes subnormals in global memory, and only there.
LaneFunction float_update(const Decoder& decoder) {
  return elementwise(decoder.type(), [format = format_of(decoder.type().name)](const Inputs& in) {
    const bool flushes = format == float32 && in[is_global] != 0;
    const auto flush = [&](U64 bits) { return flushes ? format.flush(bits) : bits; };
    const double a = format.decode(flush(in[old]));
    const double b = format.decode(flush(in[operand]));
    return format == float64 ? to_bits(a + b)
                             : flush(format.encode(fused_to_odd(a, 1, b), Rounding::nearest_even));
  });
}

struct Element {
  Register result;
  Register operand;
  Register replacement;
};

std::vector<Element> decode_elements(Decoder& decoder, std::size_t first_input) {
  const unsigned words = decoder.type().words();
  const std::size_t count = decoder.vector_length();
  std::vector<Element> elements(count);
  for (std::size_t index = 0; index < count; ++index) {
    elements[index] = {
        .result = decoder.opcode() == "atom"
                      ? decoder.output(decoder.elements(0, count)[index], words)
                      : decoder.temporary(words),
        .operand = decoder.input(decoder.elements(first_input, count)[index], words),
        .replacement = decoder.has("cas") ? decoder.input(first_input + 1, words) : Register{}};
  }
  if (decoder.has("L2::cache_hint")) {
    decoder.operand(first_input + 1);
  }
  return elements;
}

template <LaneFunction (*make_update)(const Decoder&)>
void atomic(Decoder& decoder) {
  const bool returns_old_value = decoder.opcode() == "atom";
  const MemoryOperand memory = decoder.memory(returns_old_value ? 1 : 0, decoder.space());
  const std::vector<Element> elements = decode_elements(decoder, returns_old_value ? 2 : 1);
  if (elements.size() * decoder.type().bytes() > LocalMemory::chunk_size) {
    decoder.refuse();
  }
  if (returns_old_value) {
    decoder.mark_polling();
  }
  decoder.emit([memory, elements, type = decoder.type(),
                update = make_update(decoder)](Batch& batch) {
    Access access(batch, memory.space, elements.size() * type.bytes(), Access::Kind::write);
    batch.active().for_each([&](Lane lane) {
      const auto read = [&](Register which) { return batch.registers.view(which)[lane]; };
      std::byte* place = access.locate(lane, memory.at(read(memory.base)));
      if (place == nullptr) {
        return;
      }
      for (const Element& element : elements) {
        U64 before = 0;
        std::memcpy(&before, place, type.bytes());
        const U64 after = update({before, read(element.operand) & low_bits(type.bits),
                                  read(element.replacement), access.found_in() == Space::global});
        std::memcpy(place, &after, type.bytes());
        batch.registers.view(element.result).set(lane, before);
        place += type.bytes();
      }
    });
  });
}

constexpr auto forms = std::to_array<InstructionForm>({
    {"atom|red <order>? <scope>? global|<shared>? add|min|max|inc|dec|and|or|xor|exch|cas "
     "L2::cache_hint? b16|b32|s32|u32|b64|s64|u64",
     atomic<integer_update>},
    {"atom|red <order>? <scope>? global|<shared>? add L2::cache_hint? v2|v4? f32|f64",
     atomic<float_update>},
    {"atom|red <order>? <scope>? global|<shared>? add noftz L2::cache_hint? v2|v4|v8? <half>",
     atomic<float_update>},
});

}  // namespace

Forms atomic_forms() {
  return forms;
}

}  // namespace kerndiff::emulator
