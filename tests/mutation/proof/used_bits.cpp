#include "tests/mutation/proof/used_bits.hpp"

#include <algorithm>
#include <bit>
#include <set>

#include "tests/mutation/proof/operation.hpp"

namespace kerndiff::mutation {
namespace {

constexpr Mask all = ~Mask{0};

std::optional<Mask> literal(const syntax::Instruction& instruction, std::size_t position) {
  const std::vector<syntax::Operand>& operands = instruction.operands;
  return position < operands.size() && operands[position].form == syntax::Operand::Form::integer
             ? std::optional(operands[position].value)
             : std::nullopt;
}

/// Of a field of `width` bits that was extended, so that its top bit may stand for all above.
Mask before_extension(Mask used, unsigned width, bool is_signed) {
  const bool uses_sign = is_signed && (used & ~low_bits(width)) != 0;
  return (used & low_bits(width)) | (uses_sign ? Mask{1} << (width - 1) : 0);
}

Mask before_shift(const Operation& operation, Mask count, Mask used) {
  if (count >= operation.type.bits) {
    return all;
  }
  const auto kept = static_cast<unsigned>(operation.type.bits - count);
  return operation.name == "shl"
             ? used >> count
             : before_extension(used, kept, operation.type.is_signed()) << count;
}

Mask before_bit_field(const Operation& operation, Mask start, Mask length, Mask used) {
  const unsigned width = operation.type.bits;
  if (length == 0 || start >= width || length > width - start) {
    return all;
  }
  return before_extension(used, static_cast<unsigned>(length), operation.type.is_signed()) << start;
}

/// The bits of the operand at `position` that decide the `used` bits of an integer result.
Mask needed_for(const syntax::Instruction& instruction, const Operation& operation,
                std::size_t position, Mask used) {
  static const std::set<std::string_view> carrying{"add", "sub", "neg", "mul.lo", "mad.lo", "shl"};
  const std::string& name = operation.name;
  const std::optional<Mask> second = literal(instruction, 2);
  const std::optional<Mask> third = literal(instruction, 3);
  if (name == "mov" || name == "not" || name == "xor" || (name == "selp" && position < 3)) {
    return used;
  }
  if (name == "and" || name == "or") {
    return used & (name == "and" ? second.value_or(all) : ~second.value_or(0));
  }
  if (name == "cvt") {
    const emulator::Type& result = operation.result_type;
    return before_extension(before_extension(used, result.bits, result.is_signed()),
                            operation.type.bits, operation.type.is_signed());
  }
  if ((name == "shl" || name == "shr") && (second || position == 2)) {
    return second ? before_shift(operation, *second, used) : all;
  }
  if (name == "bfe" && second && third) {
    return before_bit_field(operation, *second, *third, used);
  }
  if (const auto field = name == "bfi" ? field_of(third, literal(instruction, 4)) : std::nullopt) {
    return position == 1 ? (used & *field) >> *third : used & ~*field;
  }
  if (name == "prmt" && third) {
    return before_permutation(*third, position, used);
  }
  return carrying.contains(name) ? low_bits(static_cast<unsigned>(std::bit_width(used))) : all;
}

/// Whether its first operand, if that is a register, is read rather than written.
bool reads_first_operand(const syntax::Instruction& instruction) {
  static const std::set<std::string_view> writers{
      "abs",  "add", "and", "bfe", "bfi", "clz", "cvt", "div",  "fma", "ld",
      "mad",  "max", "min", "mov", "mul", "neg", "not", "popc", "or",  "prmt",
      "selp", "rem", "shf", "shl", "shr", "sub", "xor", "setp"};
  return !writers.contains(instruction.opcode);
}

void note_uses(const syntax::Instruction& instruction, const Registers& registers, bool is_changed,
               std::vector<Mask>& used) {
  const auto use = [&](const syntax::Operand& operand, Mask bits) {
    for (const std::size_t number : registers.all_in(operand)) {
      used[number] |= bits & low_bits(registers.widths()[number]);
    }
  };
  if (instruction.guard) {
    use(*instruction.guard, all);
  }
  const Operation operation(instruction);
  const std::optional<std::size_t> result = registers.result_of(instruction);
  for (std::size_t position = reads_first_operand(instruction) ? 0 : 1;
       position < instruction.operands.size(); ++position) {
    const syntax::Operand& operand = instruction.operands[position];
    Mask bits = all;
    if (position > 0 && !is_changed && instruction.opcode == "st" && operation.is_on_integers() &&
        operand.form != syntax::Operand::Form::address) {
      bits = low_bits(operation.type.bits);
    } else if (position > 0 && !is_changed && result && operation.is_on_integers() &&
               registers.find(operand)) {
      bits = needed_for(instruction, operation, position, used[*result]);
    }
    use(operand, bits);
  }
}

}  // namespace

Mask before_permutation(Mask selector, std::size_t position, Mask used) {
  Mask needed = 0;
  for (unsigned byte = 0; byte < 4; ++byte) {
    const Mask choice = selector >> (4 * byte) & 15;
    const Mask bits = used >> (8 * byte) & 0xff;
    const Mask taken = choice >= 8 && bits != 0 ? 0x80 : bits;
    needed |= taken << (8 * (choice & 7));
  }
  return position == 1 ? needed & low_bits(32) : needed >> 32;
}

std::vector<Mask> used_bits(const syntax::Function& function, const Registers& registers,
                            std::size_t changed) {
  std::vector<Mask> used(registers.widths().size());
  for (std::vector<Mask> before; before != used;) {
    before = used;
    for (std::size_t place = function.instructions.size(); place-- > 0;) {
      note_uses(function.instructions[place], registers, place == changed, used);
    }
  }
  return used;
}

}  // namespace kerndiff::mutation
