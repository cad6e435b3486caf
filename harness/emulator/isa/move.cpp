// Moves between registers, which may pack or unpack them.

#include <bit>

#include "harness/emulator/isa/primitives.hpp"
#include "harness/emulator/isa/table.hpp"

namespace kerndiff::emulator {
namespace {

U32 append_part(U32 low_parts, U32 part, U32 shift) {
  return (low_parts & ((U32{1} << (shift % 32)) - 1)) | part << (shift % 32);
}

U32 take_part(U32 parts, U32 shift) {
  return parts >> (shift % 32);
}

void pack(Decoder& decoder, Register whole, std::span<const ptx::Operand> parts, unsigned bits) {
  for (unsigned index = 0; index < parts.size(); ++index) {
    const Register part = decoder.input(parts[index], (bits + 31) / 32);
    const Register place = whole.slice(index * bits / 32, part.words);
    if (const unsigned shift = index * bits % 32; shift == 0) {
      decoder.copy(place, part);
    } else {
      decoder.compute(operation<append_part>, place, {place, part, decoder.constant(shift)});
    }
  }
}

void unpack(Decoder& decoder, Register whole, std::span<const ptx::Operand> parts, unsigned bits) {
  const unsigned words = (bits + 31) / 32;
  for (unsigned index = 0; index < parts.size(); ++index) {
    const Register part = decoder.output(parts[index], words);
    const Register place = whole.slice(index * bits / 32, words);
    if (const unsigned shift = index * bits % 32; shift == 0) {
      decoder.copy(part, place);
    } else {
      decoder.compute(operation<take_part>, part, {place, decoder.constant(shift)});
    }
  }
}

void move(Decoder& decoder) {
  const Type type = decoder.type();
  const ptx::Operand& to = decoder.operand(0);
  const ptx::Operand& from = decoder.operand(1);
  const bool packs = from.form == ptx::Operand::Form::vector;
  if (!packs && to.form != ptx::Operand::Form::vector) {
    return decoder.assign(decoder.input(from, type.words()));
  }
  const auto& parts = packs ? from.parts : to.parts;
  if (!std::has_single_bit(parts.size()) || parts.size() > type.bytes()) {
    decoder.reject("the vector does not divide the type");
  }
  const auto bits = static_cast<unsigned>(type.bits / parts.size());
  if (packs) {
    pack(decoder, decoder.output(to, type.words()), parts, bits);
  } else {
    unpack(decoder, decoder.input(from, type.words()), parts, bits);
  }
}

/// Through temporaries, since the two sides may have the same registers in another order.
void move_vector(Decoder& decoder) {
  const unsigned words = decoder.type().words();
  const std::size_t count = decoder.vector_length();
  std::vector<Register> values;
  for (const ptx::Operand& source : decoder.elements(1, count)) {
    values.push_back(decoder.temporary(words));
    decoder.copy(values.back(), decoder.input(source, words));
  }
  for (std::size_t index = 0; index < count; ++index) {
    decoder.copy(decoder.output(decoder.elements(0, count)[index], words), values[index]);
  }
}

constexpr auto forms = std::to_array<InstructionForm>({
    {"mov pred|<word>|<long>|b128", move},
    {"mov v2|v4 <word>|<long>", move_vector},
});

}  // namespace

Forms move_forms() {
  return forms;
}

}  // namespace kerndiff::emulator
